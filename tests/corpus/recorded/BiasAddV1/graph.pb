
D
PlaceholderPlaceholder*
dtype0*
shape:
:
Placeholder_1Placeholder*
dtype0*
shape:
;
	BiasAddV1	BiasAddV1PlaceholderPlaceholder_1*
T0"Ñ