// Uses a generated component as a game would, and prints what reaches the renderers.
using System;
using System.Linq;
using System.Reflection;
using UnityEngine;

static class UseComponent
{
    static void Main(string[] names)
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        var graph = new Raygraph.sceneBuiltin();
        var cage = new Renderer { transform = { parent = graph.transform }, sharedMaterial = { renderQueue = 3000 } };
        var other = new Renderer();
        for (int i = 0; i < names.Length; i++) graph.Set(names[i], i + 1f);
        Console.WriteLine(string.Join(" ", cage.standInValues.Select(pair => pair.Key + "=" + pair.Value)));

        graph.SetTime(86400.001);
        var clock = (Vector4)cage.standInValues["_RaygraphClock"];
        Console.WriteLine(Math.Round(((double)clock.x + clock.y) * 1000) + " " + other.standInValues.Count);

        try { graph.Set("missing", 1f); }
        catch (ArgumentException error) { Console.WriteLine(error.Message.Split('.')[0]); }

        foreach (var type in new[] { LightType.Point, LightType.Directional }) new Light { type = type, shadows = LightShadows.Hard };
        new Light { type = LightType.Spot, transform = { position = new Vector3(5, 0, 0) } };
        graph.GetType().GetMethod("LateUpdate", BindingFlags.NonPublic | BindingFlags.Instance).Invoke(graph, null);
        var firstTiles = ((Vector4[])cage.standInValues["_RaygraphLightColor"]).Take(3).Select(color => color.w);
        Console.WriteLine(string.Join(" ", firstTiles) + " in " + Camera.standInDrawn.Distinct().Count());
    }
}
