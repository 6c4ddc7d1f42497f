"""The XML formats: GraphML, GEXF and Cytoscape's XGMML."""

from xml.etree.ElementTree import Element

from eigentree.files.graphs.raw import RawGraph
from eigentree.files.markup import xml_tree
from eigentree.files.repairs import Repairs, excerpt
from eigentree.support.errors import InputError


def parse_xml(text: str, repairs: Repairs) -> RawGraph:
    root = xml_tree(text)
    if root.tag == "graph":
        return _xgmml(root, repairs)
    if root.tag not in ("graphml", "gexf"):
        raise InputError(f"This XML is {excerpt(root.tag)}, and not GraphML, GEXF or XGMML.")
    graphs = root.findall("graph")
    if len(graphs) != 1:
        raise InputError(f"The file must hold one graph, and it has {len(graphs)}.")
    return (_graphml if root.tag == "graphml" else _gexf)(root, graphs[0], repairs)


def _graphml(root: Element, graph: Element, repairs: Repairs) -> RawGraph:
    if graph.find(".//hyperedge") is not None:
        raise InputError("The graph has hyperedges, which have no Laplacian spectrum.")
    keys = root.findall("key")
    titles = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in keys}
    defaults = {
        titles[key.get("id")]: default.strip()
        for key in keys
        if key.get("for", "all") in ("edge", "all") and (default := key.findtext("default"))
    }

    def attributes(element: Element) -> dict[str, str]:
        given = {}
        for data in element.findall("data"):
            key = data.get("key", "")
            if key not in titles:
                repairs.note("Undeclared attributes were read by their keys", excerpt(key))
                titles[key] = key.lower()
            given[titles[key]] = (data.text or "").strip()
            if len(data):
                given = _drawn_by_yed(data) | given
        return given

    about = {titles.get(d.get("key"), ""): (d.text or "").strip() for d in graph.findall("data")}
    raw = RawGraph(about=about)
    directed = "true" if graph.get("edgedefault") == "directed" else "false"
    for edge in graph.iter("edge"):
        raw.directed |= edge.get("directed", directed) == "true"
        given = defaults | _own(edge) | attributes(edge)
        raw.add_edge(edge.get("source"), edge.get("target"), given)
    for node in graph.iter("node"):
        raw.add_node(node.get("id"), _own(node) | attributes(node))
    raw.drop_groups([node.attrib["id"] for node in graph.iterfind(".//node[graph]")], repairs)
    return raw


def _drawn_by_yed(data: Element) -> dict[str, str]:
    given = {}
    if (geometry := data.find(".//Geometry")) is not None:
        given = _own(geometry)
    if label := (data.findtext(".//NodeLabel") or "").strip():
        given["label"] = label
    return given


def _gexf(_: Element, graph: Element, repairs: Repairs) -> RawGraph:
    titles, defaults = {}, {}
    for group in graph.findall("attributes"):
        for attribute in group:
            kind, title = group.get("class"), attribute.get("title", "").lower()
            titles[kind, attribute.get("id")] = title
            if default := attribute.findtext("default"):
                defaults[kind, title] = default.strip()

    def attributes(element: Element) -> dict[str, str]:
        given = {title: value for (kind, title), value in defaults.items() if kind == element.tag}
        for value in element.findall("attvalues/attvalue"):
            key = value.get("for", value.get("id", ""))
            given[titles.get((element.tag, key), key.lower())] = value.get("value", "")
        position = element.find("position")
        return ({} if position is None else _own(position)) | given | _own(element)

    raw = RawGraph()
    for node in graph.iter("node"):
        raw.add_node(node.get("id"), attributes(node))
    edges = [(edge, attributes(edge)) for edge in graph.iter("edge")]
    weighted = any("weight" in given for _, given in edges)
    for edge, given in edges:
        if weighted and "weight" not in given:
            repairs.note("Edges without a weight have weight 1, as GEXF defines")
            given["weight"] = "1"
        raw.directed |= edge.get("type", graph.get("defaultedgetype")) == "directed"
        raw.add_edge(edge.get("source"), edge.get("target"), given)
    if graph.get("mode") == "dynamic":
        repairs.note("The graph changes over time, and all its nodes and edges were taken together")
    return raw


def _xgmml(graph: Element, repairs: Repairs) -> RawGraph:
    def attributes(element: Element) -> dict[str, str]:
        given = {a.get("name", "").lower(): a.get("value", "") for a in element.findall("att")}
        graphics = element.find("graphics")
        return ({} if graphics is None else _own(graphics)) | given | _own(element)

    raw = RawGraph(directed=graph.get("directed") == "1")
    groups = []
    for node in filter(_is_no_reference, graph.iter("node")):
        raw.add_node(node.get("id"), attributes(node))
        if node.find("att/graph//node") is not None:
            groups.append(node.attrib["id"])
    for edge in filter(_is_no_reference, graph.iter("edge")):
        # Cytoscape draws these in place of the edges of a group that is folded up.
        if (given := attributes(edge)).get("__ismetaedge") not in ("1", "true"):
            raw.add_edge(edge.get("source"), edge.get("target"), given)
    raw.drop_groups(groups, repairs)
    return raw


def _is_no_reference(element: Element) -> bool:
    """A group lists its members by pointing to where they are defined."""
    return not any(k.endswith("href") and v.startswith("#") for k, v in element.items())


def _own(element: Element) -> dict[str, str]:
    return {key.lower(): value for key, value in element.items()}
