
8
PlaceholderPlaceholder*
dtype0*
shape:
$
DawsnDawsnPlaceholder*
T0
&
ExpintExpintPlaceholder*
T0
.

FresnelCos
FresnelCosPlaceholder*
T0
.

FresnelSin
FresnelSinPlaceholder*
T0
&
SpenceSpencePlaceholder*
T0
:
Placeholder_1Placeholder*
dtype0*
shape:
(
Dawsn_1DawsnPlaceholder_1*
T0
*
Expint_1ExpintPlaceholder_1*
T0
2
FresnelCos_1
FresnelCosPlaceholder_1*
T0
2
FresnelSin_1
FresnelSinPlaceholder_1*
T0
*
Spence_1SpencePlaceholder_1*
T0"Ñ