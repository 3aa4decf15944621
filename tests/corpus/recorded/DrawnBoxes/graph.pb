
@
PlaceholderPlaceholder*
dtype0*
shape:
F
Placeholder_1Placeholder*
dtype0*
shape:	
K
DrawBoundingBoxesDrawBoundingBoxesPlaceholder_1Placeholder*
T0
õ
DrawBoundingBoxesV2/colorsConst*
dtype0*i
value`B^"PAz>cèÌ>„Ú;B¥ûΩΩEÀ?∂@º‡	??ã,áø˘^¿øªæø˙˝%>¿AæäÍøÇÔ>,?πƒøKjä?®Q,øÿ@@@48©ø
k
DrawBoundingBoxesV2DrawBoundingBoxesV2Placeholder_1PlaceholderDrawBoundingBoxesV2/colors*
T0
F
Placeholder_2Placeholder*
dtype0*
shape:	
M
DrawBoundingBoxes_1DrawBoundingBoxesPlaceholder_2Placeholder*
T0
ù
DrawBoundingBoxesV2_1/colorsConst*
dtype0*i
value`B^"P≤‰⁄>Ÿ∏æ?ƒ’=˚o?ø`_ø}í‡øör€æ≠@†¬ø£øpÒEøØz∆∫y·˚æ†Zø—B;ø¬⁄Ò>∆XÌ?Z≈uΩﬁ™ø
"Ç?
o
DrawBoundingBoxesV2_1DrawBoundingBoxesV2Placeholder_2PlaceholderDrawBoundingBoxesV2_1/colors*
T0
F
Placeholder_3Placeholder*
dtype0*
shape:	
M
DrawBoundingBoxes_2DrawBoundingBoxesPlaceholder_3Placeholder*
T0
ù
DrawBoundingBoxesV2_2/colorsConst*
dtype0*i
value`B^"P¶ê{øª•>-≤Qø.VúøD*î>õ∑åø‰t˝ø”Aø†˛ø˜æÈÀ£æ≠◊	æ√Èµæ„Œ'Ω⁄∫ÜΩîwF?Kç%ø@˜Ä>Û‰¥?Ä@Yø
o
DrawBoundingBoxesV2_2DrawBoundingBoxesV2Placeholder_3PlaceholderDrawBoundingBoxesV2_2/colors*
T0"—