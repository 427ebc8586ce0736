"""The entities and fields of a scripted LDtk level, in the form that LDtk 1.5.3 saves them."""
import pytest

import ldtk_projects as ldtk
from support import load_json, refusal, scanloom, validate, write
from tiled_maps import write_tiles

ICON = {"tilesetUid": 1, "x": 4, "y": 0, "w": 4, "h": 4}
ITEMS = {"identifier": "Item", "values": [{"id": "Key", "tileRect": ICON, "color": 0x112233}, {"id": "Gem"}]}


def field(kind, name="it", **keys):
    return {"identifier": name, "uid": 51, "__type": kind, "isArray": kind.startswith("Array"), **keys}


def prepare(definition, properties, entity=(), **keys):
    """A bat with one field, and three doors after it."""
    write_tiles()
    entities = [ldtk.entity_def("Bat", 60, fieldDefs=[definition], **dict(entity)),
                ldtk.entity_def("Door", 61, tags=["way"])]
    ldtk.write_project([ldtk.layer_def("Things", "Entities", 12), ldtk.layer_def()], [], entities=entities, **keys)
    project = load_json("game.ldtk")
    project["defs"]["enums"] = [ITEMS]
    write("game.ldtk", project)
    doors = [{"type": "door", "name": name, "cell": [2, 1]} for name in ("gate", "twin", "twin")]
    script = {"ldtk": {"project": "game.ldtk", "layer": "Walls"}, "rows": ["...", "..."], "legend": {".": None},
              "objects": [{"type": "bat", "cell": [1, 0], "properties": properties}, *doors]}
    validate(script, "level")
    return "level", write("level.json", script), "-o", "deep mine.ldtk"


def build(*arguments, **keys):
    """The project, and its entities."""
    scanloom(*prepare(*arguments, **keys), "--strict")
    project = load_json("deep mine.ldtk")
    return project, project["levels"][0]["layerInstances"][0]["entityInstances"]


@pytest.mark.parametrize("kind, given, shown, stored", [
    ("Point", [2, 1], {"cx": 2, "cy": 1}, ["2,1"]),
    ("Array<Point>", [[0, 0], [2, 1]], [{"cx": 0, "cy": 0}, {"cx": 2, "cy": 1}], ["0,0", "2,1"]),
    ("Tile", [4, 0, 4, 4], ICON, ["4,0,4,4"]), ("Color", "#10a0ff", "#10A0FF", [0x10A0FF]),
    ("Multilines", "a\\b\nc", "a\\b\nc", ["a\\\\b\\nc"]), ("Array<Int>", 3, [3], [3]),
    ("Array<Point>", [2, 1], [{"cx": 2, "cy": 1}], ["2,1"]), ("FilePath", "tiles.png", "tiles.png", ["tiles.png"])])
def test_a_value_is_stored_for_the_game_and_for_the_editor(kind, given, shown, stored):
    _, (bat, *_) = build(field(kind, tilesetUid=1), {"it": given})
    record, = bat["fieldInstances"]
    assert record["__value"] == shown and [value["params"][0] for value in record["realEditorValues"]] == stored


@pytest.mark.parametrize("definition, value", [
    (field("Int", canBeNull=False, min=3), 3), (field("String", canBeNull=False), ""), (field("Float"), None),
    (field("Tile", tilesetUid=1, defaultOverride={"id": "V_String", "params": ["4,0,4,4"]}), ICON)])
def test_a_field_that_is_not_given_has_its_default(definition, value):
    assert build(definition, {})[1][0]["fieldInstances"][0]["__value"] == value


def test_a_reference_leads_to_a_later_object_and_is_listed_in_the_contents():
    definition = field("EntityRef", exportToToc=True, allowedRefs="OnlyTags", allowedRefTags=["way"])
    project, (bat, gate, *_) = build(definition, {"it": "gate"}, {"exportToToc": True})
    level, = project["levels"]
    place = {"layerIid": level["layerInstances"][0]["iid"], "levelIid": level["iid"], "worldIid": "world"}
    to_gate = {"entityIid": gate["iid"], **place}
    assert bat["fieldInstances"][0]["realEditorValues"] == [{"id": "V_String", "params": [gate["iid"]]}]
    assert project["toc"] == [{"identifier": "Bat", "instances": [], "instancesData": [{
        "iids": {"entityIid": bat["iid"], **place}, "worldX": 4, "worldY": 0, "widPx": 4, "heiPx": 4,
        "fields": {"it": to_gate}}]}]


def test_an_enum_lends_its_tile_and_colour():
    definition = field("LocalEnum.Item", editorDisplayMode="EntityTile", useForSmartColor=True)
    for item, looks in (("key", (ICON, "#112233")), ("gem", (None, "#00FF00"))):
        bat = build(definition, {"it": item})[1][0]
        assert (bat["__tile"], bat["__smartColor"]) == looks


@pytest.mark.parametrize("style, layout, name, x", [
    ("Capitalize", "Free", "Deep_mine", 0), ("Uppercase", "LinearVertical", "DEEP_MINE", -1),
    ("Free", "GridVania", "deep_mine", 0)])
def test_the_level_follows_the_projects_style_and_layout(style, layout, name, x):
    project, (bat, *_) = build(field("Int"), {}, identifierStyle=style, worldLayout=layout)
    level, = project["levels"]
    assert (level["identifier"], level["worldX"], "__worldX" in bat) == (name, x, x == 0)
    assert level["__smartColor"] == "#7C848D"


@pytest.mark.parametrize("definition, properties, status, words", [
    (field("Point"), {"it": [3, 0]}, 3, "3,0 lies outside the layer's 3x2 cells"),
    (field("Array<Point>"), {"it": [1, 1, 2]}, 3, "give [column, row]"),
    (field("Tile", tilesetUid=1), {"it": [16, 0, 4, 4]}, 3, "holds no tile"),
    (field("Tile", tilesetUid=1), {"it": [2, 0, 1, 1]}, 3, "in pixels"),
    (field("Color"), {"it": "#ff880080"}, 3, 'give "#rrggbb"'),
    (field("Int"), {"it": 1, "IT": 2}, 3, 'given twice, once as "IT"'),
    (field("FilePath"), {"it": "talk.txt"}, 0, "no path from the project's folder"),
    (field("EntityRef", allowedRefs="OnlySame"), {"it": "gate"}, 3, "may not lead"),
    (field("EntityRef", allowedRefs="OnlyTags", allowedRefTags=["lock"]), {"it": "gate"}, 3, "may not lead"),
    (field("EntityRef", allowedRefs="OnlySpecificEntity", allowedRefsEntityUid=60), {"it": "gate"}, 3, "may not lead"),
    (field("Tile"), {"it": [0, 0, 4, 4]}, 3, "it has no tileset"),
    (field("EntityRef"), {"it": "gtae"}, 3, 'did you mean "gate"'),
    (field("EntityRef"), {"it": "twin"}, 3, '2 objects are named "twin"'),
    (field("Int"), {"it": 1.5}, 3, "1.5 does not suit its type, Int"),
    (field("Array<Int>"), {"it": [[1]]}, 3, "[1] does not suit"),
    (field("LocalEnum.Item", canBeNull=False), {}, 0, "needs a value"),
    (field("Array<Int>", arrayMinLength=2), {"it": [1]}, 0, "needs at least 2 values"),
    (field("Array<Int>", arrayMaxLength=1), {"it": [1, 2]}, 0, "takes at most 1 value")])
def test_faults_name_the_field_and_the_entity(definition, properties, status, words):
    message = refusal(*prepare(definition, properties), status=status)
    assert 'the field "it" of the entity Bat' in message and words in message
    assert status == 0 or "objects[0]" in message


def test_a_reference_to_a_misspelt_type_names_it():
    command = prepare(field("EntityRef"), {"it": "gate"})
    script = load_json("level.json")
    script["objects"][1]["type"] = "dor"
    write("level.json", script)
    assert '"gate" is left out, since no layer of the project takes an entity "dor"' in refusal(*command)


def test_a_levels_name_does_not_start_with_a_digit():
    scanloom(*prepare(field("Int"), {})[:-1], "1-1.ldtk")
    assert load_json("1-1.ldtk")["levels"][0]["identifier"] == "Level_1_1"
