"""Builds LDtk projects for the tests, with every key that LDtk's schema requires."""
import numpy as np

from support import load_json, write

ANY = 1000001


def tileset(path="tiles.png", size=(16, 4), grid=4, uid=1, **fields):
    return {"identifier": "Tiles", "uid": uid, "relPath": path, "pxWid": size[0], "pxHei": size[1],
            "__cWid": -(-size[0] // grid), "__cHei": -(-size[1] // grid), "tileGridSize": grid, "spacing": 0,
            "padding": 0, "tags": [], "enumTags": [], "customData": [], "savedSelections": [], **fields}


def rule(uid, pattern, tiles, **fields):
    """`tiles` are the choices: each an id, or a list of them."""
    pattern = np.array(pattern).ravel().tolist()
    zeros = ("pivotX pivotY xOffset yOffset tileXOffset tileYOffset tileRandomXMin tileRandomXMax tileRandomYMin "
             "tileRandomYMax perlinSeed").split()
    return {"uid": uid, "active": True, "size": int(len(pattern) ** 0.5), "pattern": pattern,
            "tileRectsIds": [ids if isinstance(ids, list) else [ids] for ids in tiles], "alpha": 1, "chance": 1,
            "breakOnMatch": True, "flipX": False, "flipY": False, "xModulo": 1, "yModulo": 1, "checker": "None",
            "tileMode": "Single", "outOfBoundsValue": None, "invalidated": False, "perlinActive": False,
            "perlinScale": 0.2, "perlinOctaves": 2, **dict.fromkeys(zeros, 0), **fields}


def group(rules, uid=90, **fields):
    return {"uid": uid, "name": "Rules", "active": True, "isOptional": False, "usesWizard": False,
            "requiredBiomeValues": [], "biomeRequirementMode": 0, "rules": rules, **fields}


def layer_def(name="Walls", kind="IntGrid", uid=10, grid=4, **fields):
    values = [{"value": value, "identifier": word, "color": color, "groupUid": 0}
              for value, word, color in ((1, "rock", "#FF0000"), (2, "water", "#0000FF")) if kind == "IntGrid"]
    zeros = "pxOffsetX pxOffsetY parallaxFactorX parallaxFactorY guideGridWid guideGridHei tilePivotX tilePivotY"
    return {"__type": kind, "type": kind, "identifier": name, "uid": uid, "gridSize": grid, "displayOpacity": 1,
            "inactiveOpacity": 1, "intGridValues": values, "tilesetDefUid": None if kind == "Entities" else 1,
            **dict.fromkeys(zeros.split(), 0),
            **{key: [] for key in "intGridValuesGroups autoRuleGroups requiredTags excludedTags uiFilterTags".split()},
            **dict.fromkeys(("parallaxScaling", "canSelectWhenInactive", "renderInWorldView"), True),
            **dict.fromkeys(("hideInList", "hideFieldsWhenInactive", "useAsyncRender"), False), **fields}


def entity_def(name, uid, color="#00FF00", size=(4, 4), **fields):
    falses = "allowOutOfBounds exportToToc hollow keepAspectRatio resizableX resizableY".split()
    return {"identifier": name, "uid": uid, "color": color, "width": size[0], "height": size[1], "pivotX": 0,
            "pivotY": 0, "nineSliceBorders": [], "fieldDefs": [], "tags": [], "tileRenderMode": "FitInside",
            "renderMode": "Rectangle", "fillOpacity": 1, "lineOpacity": 1, "tileOpacity": 1, "maxCount": 0,
            "limitBehavior": "MoveLastOne", "limitScope": "PerLevel", "showName": True,
            **dict.fromkeys(falses, False), **fields}


def field(name, kind, value, uid=50):
    return {"__identifier": name, "__type": kind, "__value": value, "defUid": uid, "realEditorValues": []}


def entity(name, at, size=(4, 4), **fields):
    return {"__identifier": name, "px": list(at), "width": size[0], "height": size[1], "__pivot": [0, 0],
            "__grid": [0, 0], "__smartColor": "#00FF00", "__tags": [], "iid": f"{name}-{at[0]}-{at[1]}", "defUid": 60,
            "fieldInstances": [], **fields}


def tile(x, y, number, flips=0, alpha=1, grid=4):
    """Of a tileset that is one row."""
    return {"px": [x, y], "src": [number * grid, 0], "f": flips, "t": number, "d": [0], "a": alpha}


def layer(definition, cells=(2, 2), values=None, **fields):
    if values is not None:
        cells = np.shape(values)[::-1]
    blank = [0] * (cells[0] * cells[1]) if definition["type"] == "IntGrid" else []
    return {"__identifier": definition["identifier"], "__type": definition["type"], "__cWid": cells[0],
            "__cHei": cells[1], "__gridSize": definition["gridSize"], "__opacity": definition["displayOpacity"],
            "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "__tilesetDefUid": definition["tilesetDefUid"],
            "iid": definition["identifier"], "levelId": 0, "layerDefUid": definition["uid"], "pxOffsetX": 0,
            "pxOffsetY": 0, "visible": True, "optionalRules": [], "seed": 7, "autoLayerTiles": [], "gridTiles": [],
            "entityInstances": [], "intGridCsv": blank if values is None else np.ravel(values).tolist(), **fields}


def level(layers, name="Cave", at=(0, 0), size=None, **fields):
    width, height = size or (layers[0][key] * layers[0]["__gridSize"] for key in ("__cWid", "__cHei"))
    return {"identifier": name, "iid": name, "uid": 0, "worldX": at[0], "worldY": at[1], "worldDepth": 0,
            "pxWid": width, "pxHei": height, "__bgColor": "#102030", "__smartColor": "#ADADB5", "bgPivotX": 0.5,
            "bgPivotY": 0.5, "useAutoIdentifier": False, "__neighbours": [], "fieldInstances": [],
            "layerInstances": layers, **fields}


def write_project(layers, levels, tilesets=None, entities=(), path="game.ldtk", **fields):
    falses = "externalLevels backupOnSave exportTiled minifyJson simplifiedExport".split()
    return write(path, {
        "jsonVersion": "1.5.3", "iid": "project", "dummyWorldIid": "world", "appBuildId": 0, "nextUid": 1000,
        "identifierStyle": "Capitalize", "worldLayout": "Free", "bgColor": "#40465B", "defaultLevelBgColor": "#102030",
        "defaultGridSize": 16, "defaultEntityWidth": 16, "defaultEntityHeight": 16, "defaultPivotX": 0,
        "defaultPivotY": 0, "backupLimit": 10, "exportLevelBg": True, "imageExportMode": "None",
        "levelNamePattern": "Level_%idx", "toc": [], "flags": [], "customCommands": [], "worlds": [],
        **dict.fromkeys(falses, False),
        "defs": {"layers": layers, "tilesets": tilesets or [tileset()], "entities": list(entities), "enums": [],
                 "externalEnums": [], "levelFields": []},
        "levels": levels, **fields})


def auto_tiles(path, number=0):
    return load_json(path)["levels"][0]["layerInstances"][number]["autoLayerTiles"]
