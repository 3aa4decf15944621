
<
PlaceholderPlaceholder*
dtype0*
shape
:
E
UniqueWithCountsV2/axisConst*
dtype0*
valueB:
s
UniqueWithCountsV2UniqueWithCountsV2PlaceholderUniqueWithCountsV2/axis*
Taxis0*
T0*
out_idx0
:
Placeholder_1Placeholder*
dtype0*
shape:
7
UniqueUniquePlaceholder_1*
T0*
out_idx0
:
Placeholder_2Placeholder*
dtype0*
shape:
9
Unique_1UniquePlaceholder_2*
T0*
out_idx0"Ñ