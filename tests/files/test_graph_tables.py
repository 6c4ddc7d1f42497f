"""Edge lists and adjacency matrices."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from eigentree import InputError, read_graph

WEIGHTED = [("a", "b", 0.5), ("b", "c", 1250.0), ("c", "d", 3.0)]
BARE = [(u, v, None) for u, v, _ in WEIGHTED]
BODY = "a,b,0.5\nb,c,1250\nc,d,3\n"


def edges(graph):
    return sorted((*sorted((u, v)), weight) for u, v, weight in graph.edges(data="weight"))


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "source,target,weight\n" + BODY,
        "Node 1,Node 2,Distance (km)\n" + BODY,
        "here,there,strength\n" + BODY,
        "Links of the valley, 1951\n\nFrom,To,Weight\n" + BODY + "\nSource: a survey\n",
        "source,target,weight\n" + BODY + "Total,,1253.5",
        "source,target,weight\na,b,0.5\nsource,target,weight\nb,c,1250\nc,d,3",
        "a;b;0,5\rb;c;1.250,0\rc;d;3",
        "a b 0,5\nb c 1250,0\nc d 3,0",
        'a,b,0.5,\n\nb,c,"1,250",\nc,d,3,\n',
        "# made by hand\n  a   b  0.5 # weak, perhaps\nb\tc\t1250\nc d 3",
        "My graph\na b .5\nb c 1.25e3\nc d 3",
        "a b {'weight': 0.5, 'c': 'r'}\nb c {'weight': np.float64(1250.0)}\nc d {'weight': 3}",
        "Id,Weight,Target,Source,Type\n0,0.5,a,b,Directed\n1,1250,b,c,Directed\n2,3,c,d,Directed",
        ",source,target,weight\n0,a,b,0.5\n1,b,c,1250\n2,c,d,3",
        '"from" "to" "weight"\n"1" "a" "b" 0.5\n"2" "b" "c" 1250\n"3" "c" "d" 3',
        '"from","to","weight"\n"7","a","b",0.5\n"2","b","c",1250\n"4","c","d",3',
        '"","von","nach","km"\n"1","a","b",0.5\n"2","b","c",1250\n"3","c","d",3',
        '"V1" "V2" "V3"\n"1" "a" "b" 0.5\n"2" "b" "c" 1250\n"3" "c" "d" 3',
        "0,1,2\n" + BODY,
        ",0,1,2\n0,a,b,0.5\n1,b,c,1250\n2,c,d,3",
        ",a,b,c,d\na,0,.5,0,0\nb,.5,0,1250,0\nc,0,1250,0,3\nd,0,0,3,0",
        "site,d,c,b,a\na,0,0,.5,0\nb,0,1250,0,.5\nc,3,0,1250,0\nd,0,3,0,0",
        "a b c d\na 0 .5 0 0\nb .5 0 1250 0\nc 0 1250 0 3\nd 0 0 3 0",
        "a,b,c,d\n0,.5,0,0\n.5,0,1250,0\n0,1250,0,3\n0,0,3,0",
        "a,0,.5,0,0\nb,.5,0,1250,0\nc,0,1250,0,3\nd,0,0,3,0",
        ";a;b;c;d\na;x;0,5;;\nb;;x;1250;\nc;;;x;3\nd;;;;x",
        ",a,b,c,d\na\nb,.5\nc,0,1250\nd,0,0,3",
        ",a,b,c,d,Total\na,,.5,,,.5\nb,,,1250,,1250\nc,,,,3,3\nd,,,,,0\nTotal,0,.5,1250,3,1253.5",
    ],
)
def test_spellings_of_one_weighted_graph(read, text):
    graph, _ = read(read_graph, text)
    assert (edges(graph), len(graph)) == (WEIGHTED, 4)


@pytest.mark.parametrize(
    "text",
    [
        "a b\nb c\nc d",
        "a b {}\nb c {}\nc d {}",
        "node1\tnode2\na\tb\nb\tc\nc\td",
        "source,target,note\na,b,x\nb,c,y\nc,d,z",
        ",a,b,c,d\na,0,1,0,0\nb,1,0,1,0\nc,0,1,0,1\nd,0,0,1,0",
    ],
)
def test_no_weight_is_invented(read, text):
    graph, warned = read(read_graph, text)
    assert (edges(graph), warned) == (BARE, "")


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("0 1\n1 2", "01 12"),
        ("1 2\n2 3\n3 4", "12 23 34"),
        ("0 1 1\n1 2 1\n2 3 1", "01 12 23"),
        ("0 1 2\n1 3 5\n2 4 1", "01 13 24"),
        ("1 -- 2\n2 -- 3", "12 23"),
        ("u v\n1 2\n2 3", "12 23"),
        ("left right\n1 2\n2 3", "12 23"),
        ("0 1\n2 0", "01 02"),
        ("1,2.0\n2,3.0", "12 23"),
        ("1,0,,\n2,1,,\n3,1,,", "01 12 13"),
        ('"V1" "V2"\n"1" 5 6\n"2" 6 7', "56 67"),
        (",0,1\n0,5,6\n1,6,7\n2,7,8", "56 67 78"),
        ('"","V1","V2","V3"\n"1",0,1,0\n"2",1,0,1\n"3",0,1,0', "12 23"),
        ('"X1" "X2" "X3" "X4"\n"1" 0 1 0 0\n"2" 1 0 1 0\n"3" 0 1 0 1\n"4" 0 0 1 0', "12 23 34"),
        ("V1,V2,V3\n0,1,0\n1,0,1\n0,1,0", "V1V2 V2V3"),
        ("5,7,9\n0,1,0\n1,0,1\n0,1,0", "57 79"),
        ("5,0,1,0\n7,1,0,1\n9,0,1,0", "57 79"),
        ("0 1 0\n1 0 1\n0 1 0", "12 23"),
        ("0\n1 0\n0 1 0", "12 23"),
        ("0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0", "12 23 34"),
        ("0,1,2\n0,1,0\n1,0,1\n0,1,0", "01 12"),
        (",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0", "01 12"),
    ],
)
def test_numbers_alone(read, text, pairs):
    assert [u + v for u, v, _ in edges(read(read_graph, text)[0])] == pairs.split()


@pytest.mark.parametrize(
    "text",
    [
        "node1 node2\nnode3 node4",
        "Site A,Site B\nSite C,Site D",
        "start end\nend x",
        "007,NA\nNA,7",
        "#1,#2\n#2,#3",
        "source,target\nPit # 4,b\nb,Pit # 5",
    ],
)
def test_names_that_look_like_something_else(read, text):
    lines = text.removeprefix("source,target\n").split("\n")
    pairs = [line.split("," if "," in text else " ") for line in lines]
    assert nx.utils.edges_equal(read(read_graph, text)[0].edges, map(tuple, pairs))


@pytest.mark.parametrize("name", ["Total Wreck", "Sum"])
def test_a_node_of_a_matrix_may_be_called_like_a_total(read, name):
    graph, warned = read(read_graph, f",a,b,{name}\na,0,1,0\nb,1,0,1\n{name},0,1,0")
    assert (list(graph.edges), warned) == ([("a", "b"), ("b", name)], "")


def test_a_first_edge_without_its_weight_is_no_title(read):
    graph, _ = read(read_graph, "a,b,\nb,c,NA\nc,d,3\nd,e,4")
    assert nx.utils.edges_equal(graph.edges, nx.path_graph("abcde").edges)


def test_column_names_as_r_spells_them(read):
    graph, _ = read(read_graph, '"","X13.N.5","B"\n"13-N-5",0,1\n"B",1,0')
    assert edges(graph) == [("13-N-5", "B", None)]


def test_a_doubtful_first_line_is_reported(read):
    assert "call the columns source and target" in read(read_graph, "1-A,2-B\n3-A,4-C\n4-C,5-D")[1]
    assert "third cell" in read(read_graph, "a Mound 2\nb Mound 3\na b")[1]
    pairs = "".join(f"{u},{v},{int(v == u + 1)}\n" for u in range(5) for v in range(u + 1, 5))
    assert "weight 0 were read as edges" in read(read_graph, "from,to,n\n" + pairs)[1]
    assert "if it counts the nodes and edges" in read(read_graph, "3 2\n1 2\n1 3")[1]


def test_an_asymmetric_matrix_keeps_no_weight_that_it_contradicts(read):
    graph, warned = read(read_graph, ",a,b\na,0,2\nb,3,0")
    assert np.isnan(graph["a"]["b"]["weight"]) and "disagree" in warned


def test_a_workbook(read):
    frame = pd.DataFrame([(1, 2, 1.234), (2, 3, 2.5)], columns=["source", "target", "weight"])
    frame.to_excel(buffer := io.BytesIO(), index=False)
    graph, _ = read(read_graph, buffer.getvalue(), "g.xlsx")
    assert edges(graph) == [("1", "2", 1.234), ("2", "3", 2.5)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3\n2 3 1\n3 1 2", "edge list or an adjacency matrix"),
        ("1 1 0\n1 1 1\n0 1 1", "edge list or an adjacency matrix"),
        ("a;b;1.234\nb;c;2", "'1.234' could be a decimal or have a thousands separator"),
        ("a\tb\t1,234\nb\tc\t2", "'1,234' could be"),
        ("a;b;1,5\nb;c;2.5", "different decimal marks"),
        ("a b\nb Holden Lake\nc a", "Line 2: 'Lake' is not a weight"),
        ("a,b,0,5\nb,c,1,5", "has 4 cells"),
        ("a,b\nb,\nc,d", "needs two nodes .line 2"),
        ("source,weight\na,0.5\nb,2", "holds weights or counts, not nodes"),
        ("site,plain,red\nA,1,2\nB,3,4", "holds weights or counts"),
        ("von,nach\na,b\nb,c", "could be a header, or an edge apart"),
        ("Parkin,Rose\nNeeley,Cummins\nCummins,Vernon", "could be a header, or an edge apart"),
        ("source,target\n1,2,5\n2,3,7", "row numbers or nodes"),
        ("0 1 1\n1 0 1\n1 2 0", "edge list or an adjacency matrix"),
        ("1,0,1\n2,1,0", "edge list or an adjacency matrix"),
        (",0,1\n0,0,1\n1,1,2", "edge list or an adjacency matrix"),
        (",a,b,c\na,0,1,nan\nb,1,0,1\nc,Inf,1,0", "Row 'a', column 'c'"),
        ('a,b\n"b,c\nc,d', "Line 2: a quotation mark"),
        (",a,b,c\na,0,1,0\nb,1,0,NA\nc,0,1,0", "Row 'b', column 'c'"),
        (",a,b,c\na,0,1,0\nb,1,0,1", "'c' is not in both"),
        (",a,a\na,0,1\na,1,0", "names 'a' twice"),
        ("site,plain,red,grey\nA,1,2,3\nB,4,5,6", "neither a square"),
        ("source,target\n", "empty"),
    ],
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=rf"^file\.csv: .*{cause}"):
        read(read_graph, text)
