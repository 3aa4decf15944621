
<
PlaceholderPlaceholder*
dtype0*
shape
:	
:
Placeholder_1Placeholder*
dtype0*
shape:	
7
MaximumMaximumPlaceholderPlaceholder_1*
T0
7
MinimumMinimumPlaceholderPlaceholder_1*
T0
9
FloorDivFloorDivPlaceholderPlaceholder_1*
T0
9
FloorModFloorModPlaceholderPlaceholder_1*
T0
?
TruncateModTruncateModPlaceholderPlaceholder_1*
T0
/
PowPowPlaceholderPlaceholder_1*
T0
9
DivNoNanDivNoNanPlaceholderPlaceholder_1*
T0
9
MulNoNanMulNoNanPlaceholderPlaceholder_1*
T0
3
XdivyXdivyPlaceholderPlaceholder_1*
T0
3
XlogyXlogyPlaceholderPlaceholder_1*
T0
7
Xlog1pyXlog1pyPlaceholderPlaceholder_1*
T0
1
LessLessPlaceholderPlaceholder_1*
T0
Y
NotEqualNotEqualPlaceholderPlaceholder_1*
T0*
incompatible_shape_error(
;
	NextAfter	NextAfterPlaceholderPlaceholder_1*
T0"Ñ