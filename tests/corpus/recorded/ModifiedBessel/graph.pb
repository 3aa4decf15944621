
8
PlaceholderPlaceholder*
dtype0*
shape:V
*
BesselI0BesselI0Placeholder*
T0
,
	BesselI0e	BesselI0ePlaceholder*
T0
*
BesselI1BesselI1Placeholder*
T0
,
	BesselI1e	BesselI1ePlaceholder*
T0"Ñ