float4 VS(float2 position : POSITION) : SV_Position { return float4(position, 0, 1); }
float4 PS() : SV_Target { return 1; }
