// Add this to an instance of the lantern's prefab, and press Play.
using System;
using UnityEngine;
#if RAYGRAPH_BUILTIN
using Lantern = Raygraph.lanternBuiltin;
#else
using Lantern = Raygraph.lanternUrp;
#endif

public class LanternDemo : MonoBehaviour
{
    Light spot;

    void Start()
    {
        spot = new GameObject("Circling spot").AddComponent<Light>();
        spot.type = LightType.Spot;
        spot.shadows = LightShadows.Hard;
        spot.spotAngle = 50;
        spot.intensity = 8;
    }

    void Update()
    {
        double time = Time.timeAsDouble;
        Vector3 center = transform.position;
        spot.transform.position = new Vector3(center.x + (float)Math.Cos(time), center.y + 2.5f, center.z + (float)Math.Sin(time));
        spot.transform.LookAt(transform);

        var lantern = GetComponent<Lantern>();
        lantern.SetTime(time / 2);
        lantern.Set("melt", 0.25f + 0.2f * (float)Math.Sin(time));
    }
}
