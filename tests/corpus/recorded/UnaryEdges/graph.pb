
8
PlaceholderPlaceholder*
dtype0*
shape:
 
ExpExpPlaceholder*
T0
$
Expm1Expm1Placeholder*
T0
 
LogLogPlaceholder*
T0
$
Log1pLog1pPlaceholder*
T0
"
TanhTanhPlaceholder*
T0
(
SigmoidSigmoidPlaceholder*
T0
 
ErfErfPlaceholder*
T0
"
SqrtSqrtPlaceholder*
T0
$
RsqrtRsqrtPlaceholder*
T0
$
FloorFloorPlaceholder*
T0
"
CeilCeilPlaceholder*
T0
$
RoundRoundPlaceholder*
T0
"
SignSignPlaceholder*
T0
$
IsInfIsInfPlaceholder*
T0
*
IsFiniteIsFinitePlaceholder*
T0
.

Reciprocal
ReciprocalPlaceholder*
T0
"
ReluReluPlaceholder*
T0
$
Relu6Relu6Placeholder*
T0
 
EluEluPlaceholder*
T0
"
SeluSeluPlaceholder*
T0
*
SoftplusSoftplusPlaceholder*
T0
*
SoftsignSoftsignPlaceholder*
T0
<
	LeakyRelu	LeakyReluPlaceholder*
T0*
alpha%млL>
"
ErfcErfcPlaceholder*
T0"я