import pickle

from search.domain.tree import Node, NodeType, Section, Tag, TagKind


def test_a_tree_is_whole_after_pickling():
    tags = (Tag(TagKind.STANDARD, 1, 4),)
    row = Node(NodeType.NOTE, "a | b", "1)", True, True, True, 7, ("a", "b"), tags)
    section = Section("07 92 00", "Sealants", [Node(NodeType.PART, "GENERAL", children=[row])])
    assert pickle.loads(pickle.dumps(section)) == section


def test_a_walk_takes_in_children_that_are_added_on_the_way():
    first = Node(NodeType.PART, "a", children=[Node(NodeType.ARTICLE, "c")])
    seen = ""
    for node in Section("07 92 00", "Sealants", [first, Node(NodeType.PART, "d")]).walk():
        seen += node.text
        if node is first:
            node.children.insert(0, Node(NodeType.ARTICLE, "b"))
    assert seen == "abcd"
