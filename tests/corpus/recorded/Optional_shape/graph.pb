
6
PlaceholderPlaceholder*
dtype0*
shape:
b
OptionalFromValueOptionalFromValuePlaceholder*
Toutput_types
2:êèÒ
i
OptionalGetValueOptionalGetValueOptionalFromValue*
output_shapes
:*
output_types
2
k
OptionalGetValue_1OptionalGetValueOptionalFromValue*
output_shapes
:*
output_types
2"Ñ