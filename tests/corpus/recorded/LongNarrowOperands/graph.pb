
9
PlaceholderPlaceholder*
dtype0*
shape:Ä
;
Placeholder_1Placeholder*
dtype0*
shape:Ä
1
addAddV2PlaceholderPlaceholder_1*
T0
/
mulMulPlaceholderPlaceholder_1*
T0
7
MaximumMaximumPlaceholderPlaceholder_1*
T0
1
LessLessPlaceholderPlaceholder_1*
T0
;
Placeholder_2Placeholder*
dtype0*
shape:Ä
;
Placeholder_3Placeholder*
dtype0*
shape:Ä
5
add_1AddV2Placeholder_2Placeholder_3*
T0
3
mul_1MulPlaceholder_2Placeholder_3*
T0
;
	Maximum_1MaximumPlaceholder_2Placeholder_3*
T0
5
Less_1LessPlaceholder_2Placeholder_3*
T0
;
Placeholder_4Placeholder*
dtype0*
shape:Ä
;
Placeholder_5Placeholder*
dtype0*
shape:Ä
5
add_2AddV2Placeholder_4Placeholder_5*
T0
3
mul_2MulPlaceholder_4Placeholder_5*
T0
;
	Maximum_2MaximumPlaceholder_4Placeholder_5*
T0
5
Less_2LessPlaceholder_4Placeholder_5*
T0"Ñ