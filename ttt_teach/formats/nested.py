"""Brackets in which each node holds its children: lists, labelled lists and objects."""

from functools import cached_property

from ttt_teach.errors import brief
from ttt_teach.formats.brackets import Atom, Group, Item, Pair, walk
from ttt_teach.formats.draft import NodeDraft
from ttt_teach.formats.source import Source, Span
from ttt_teach.formats.words import (
    fraction_in,
    not_a_number,
    number_in,
    player_in,
    player_tag_in,
    probability,
    score,
)
from ttt_teach.games.protocol import CHANCE, MAX_DEPTH
from ttt_teach.games.tree import MAX_TREE_NODES, TOO_DEEP, TOO_MANY_NODES, Node, path_name
from ttt_teach.notation import counted, shortened

_NOTHING = ("none", "null", "nil")
_NO_NAME = ("list", "vector", "dict", "array", "np.array")
_FIELDS = {
    **dict.fromkeys(("name", "label", "id"), "name"),
    **dict.fromkeys(("value", "val", "score", "utility", "estimate", "heuristic", "h"), "value"),
    **dict.fromkeys(("player", "type", "kind", "turn"), "player"),
    **dict.fromkeys(("move", "action"), "move"),
    **dict.fromkeys(("p", "prob", "probability"), "chance"),
    "children": "children",
}


def is_nothing(item: Item) -> bool:
    return isinstance(item, Atom) and not item.quoted and item.text.lower() in _NOTHING


def keyed(item: Item) -> list[tuple[Atom, Item]]:
    """The entries of a dictionary; none for anything else."""
    if not isinstance(item, Group) or not item.items or not isinstance(item.items[0], Pair):
        return []
    found = [(p.key, p.value) for p in item.items if isinstance(p, Pair) and type(p.key) is Atom]
    return found if len(found) == len(item.items) else []


def is_object(item: Item) -> bool:
    """Whether it describes one node, as {"name": "A", "children": [...]} does."""
    roles = {_FIELDS.get(key.text.lower()) for key, _ in keyed(item) if len(key.text) > 1}
    return "children" in roles or "value" in roles


class Nested:
    def __init__(self, source: Source, top: Item) -> None:
        self.source, self.top = source, top
        self._path: list[int] = []
        self._made = 1
        self._spare_names: list[Span] = []

    def read(self) -> Node:
        top = self.top
        if isinstance(top, Group) and top.bracket == "{" and not is_object(top):
            top = top.items[0] if len(keyed(top)) == 1 else top  # {"A": {...}} names the root.
        node = self._draft(top).finish_root(self.source)
        self._doubt_tuples()
        self.source.set_aside(self._spare_names, "code")
        return node

    def _doubt_tuples(self) -> None:
        if (
            not isinstance(self.top, Group)
            or self.top.bracket != "["
            or "(" not in self.source.bare
        ):
            return
        ends = [g for g in self._groups if not any(isinstance(item, Group) for item in g.items)]
        is_alike = len({(g.bracket, len(g.items)) for g in ends}) == 1 and ends[0].bracket == "("
        if is_alike and all(not g.head and all(map(_is_number, g.items)) for g in ends):
            first = min(ends, key=lambda group: group.at)
            self.source.note(
                first.at,
                f"each tuple, such as {shortened(self.source.text[first.at : first.end], 30)}, was "
                f"read as a node with {counted(len(first.items), 'leaf', 'leaves')}. If the tuples "
                "are payoffs, one for each player, this is not their answer. If they are nodes, "
                "write them in square brackets.",
            )

    def _draft(self, item: Item) -> NodeDraft:
        source, draft = self.source, NodeDraft(item.at)
        if len(self._path) > MAX_DEPTH:
            raise source.error(item.at, TOO_DEEP)
        if isinstance(item, Pair):
            self._label(draft, self._atom(item.key))
            item = item.value
        if isinstance(item, Atom):
            draft.value = score(source, item.at, item.text)
            return draft
        assert isinstance(item, Group)
        children = self._object(draft, item) if is_object(item) else self._list(draft, item)
        if not children and draft.value is None:
            name = draft.called if draft.name else path_name(self._path)
            raise source.error(item.at, f"the node {name} has no children and no value.")
        self._made += len(children)
        if self._made > MAX_TREE_NODES:
            raise source.error(item.at, TOO_MANY_NODES)
        if draft.player == CHANCE:
            children = _with_weights(children)
        for index, child in enumerate(children):
            if isinstance(child, Atom):
                draft.children.append(Node((), score(source, child.at, child.text)))
                continue
            self._path.append(index)
            below = self._weighted(child) if draft.player == CHANCE else None
            made = self._draft(below[1] if below else child)
            if below:
                made.chance = probability(source, below[0].at, below[0].text)
            draft.adopt(source, made)
            self._path.pop()
        return draft

    def _weighted(self, child: Item) -> tuple[Atom, Item] | None:
        """A chance node's child with its probability, as in `0.5: 4`."""
        if (
            isinstance(child, Pair)
            and number_in(self._atom(child.key).text.rstrip("%")) is not None
        ):
            return self._atom(child.key), child.value
        return None

    def _list(self, draft: NodeDraft, group: Group) -> list[Item]:
        """Takes the label and the value from a list. What is left are the children."""
        items = group.items
        if group.head and group.head.text.lower() in ("node", "leaf", "tree", "treenode"):
            problem = f"{group.head.text}(...) is code, which is not run. Write plain lists."
            raise self.source.error(group.head.at, problem)
        if group.head and not group.head.text[0].isalpha() and not player_in(group.head.text):
            raise not_a_number(self.source, group.head.at, group.head.text)
        if group.head:
            self._label(draft, group.head)
            only = items[0] if len(items) == 1 and group.bracket == "(" else None
            if isinstance(only, Group) and only.bracket == "[" and _is_plain_list(only):
                return only.items  # max([3, 5])
            return items
        if len(items) == 2 and _is_number(items[0]) and (last := _as_label(items[1])):
            items = items[::-1] if last.quoted and group.bracket == "(" else items
        label = _label_of(items)
        if label is None:
            return items
        if not (player_in(label.text) or self._is_meant_as_label(label, group)):
            raise not_a_number(self.source, label.at, label.text)
        self._label(draft, label)
        first, *rest = items[1:]
        if is_nothing(first):
            items = rest
        elif _is_number(first) and draft.name and self._is_value(group, rest):
            draft.value, items = score(self.source, first.at, self._atom(first).text), rest
            if rest and not any(map(_is_plain_list, rest)) and not self._has_blank_values:
                self.source.note(
                    first.at,
                    f"{self._atom(first).text[:20]} was read as the estimate of {draft.called}, "
                    "since every leaf has a name. If it is a leaf, give it a name too.",
                )
        else:
            items = items[1:]
        if draft.name and len(items) == 1 and _is_plain_list(items[0]):
            assert isinstance(items[0], Group)
            return items[0].items  # ("A", [3, 5])
        return items

    def _is_value(self, group: Group, rest: list[Item]) -> bool:
        """Whether the number after a label is the node's own, rather than its first child."""
        if len(rest) == 1 and isinstance(rest[0], Group) and _is_plain_list(rest[0]):
            return rest[0].bracket != group.bracket
        return not rest or self._every_leaf_has_a_label

    @cached_property
    def _groups(self) -> list[Group]:
        return [item for item in walk(self.top) if isinstance(item, Group)]

    @cached_property
    def _labelled(self) -> list[Group]:
        return [group for group in self._groups if _label_of(group.items)]

    def _is_meant_as_label(self, label: Atom, group: Group) -> bool:
        """Rather than a typo, or an unknown as in [[x, 3], [y, 5]]."""
        is_tuple = group.bracket == "("
        if label.quoted and (is_tuple or group is self.top):
            return True
        if self._labelled[0] is self.top and len(self._groups) > 1:
            return True
        return len(self._labelled) > 1 and (label.quoted or is_tuple or not group.has_commas)

    @cached_property
    def _every_leaf_has_a_label(self) -> bool:
        unlabelled = (g.items[2:] if _label_of(g.items) else g.items for g in self._groups)
        return not any(_is_number(item) for items in unlabelled for item in items)

    @cached_property
    def _has_blank_values(self) -> bool:
        """A None after a label shows that the place is for the node's own value."""
        return any(is_nothing(group.items[1]) for group in self._labelled)

    def _object(self, draft: NodeDraft, group: Group) -> list[Item]:
        children: list[Item] = []
        seen: dict[str, Span] = {}
        for key, item in keyed(group):
            role = _FIELDS.get(key.text.lower())
            if role is None or (role in seen and role != "name"):
                problem = "repeats a field" if role else "is not one of a node's fields"
                known = "name, value, player, move, probability and children"
                raise self.source.error(key.at, f"{brief(key.text)} {problem}: {known}.")
            if role == "name" and role in seen:  # An id and a label: the later one is shown.
                self._spare_names.append(seen[role])
            seen[role] = key.at, item.end
            if is_nothing(item):
                continue
            if role == "children" and isinstance(item, Group):
                children = item.items
                continue
            at, _, word, _ = self._atom(item)
            if role == "value":
                draft.value = score(self.source, at, word)
            elif role == "chance":
                draft.chance = probability(self.source, at, word)
            elif role == "player":
                draft.player = player_tag_in(word)
                if not draft.player and word.lower() not in ("leaf", "terminal"):
                    raise self.source.error(at, f"{brief(word)} is not MAX, MIN or chance.")
            elif role == "children":
                raise self.source.error(at, "the children must be a list.")
            else:
                setattr(draft, role, word)
        return children

    def _label(self, draft: NodeDraft, label: Atom) -> None:
        # Before a bracket, as in mean(2, 9), a word is more likely a function than a name.
        is_call = self.source.bare[label.end : label.end + 1] == "(" and label.text.islower()
        if player := (player_tag_in if is_call else player_in)(label.text):
            if draft.player not in (None, player):
                raise self.source.error(label.at, "this node is given two players.")
            draft.player = player
        elif label.quoted or label.text.lower() not in _NO_NAME:
            draft.move, draft.name = draft.name, label.text

    def _atom(self, item: Item) -> Atom:
        if not isinstance(item, Atom):
            raise self.source.error(item.at, "a word or a number is needed here, not brackets.")
        return item


def _with_weights(outcomes: list[Item]) -> list[Item]:
    """`(0.9, 2), (0.1, 9)`, either way round, as `0.9: 2, 0.1: 9`."""
    pairs = [item.items for item in outcomes if isinstance(item, Group) and _is_plain_list(item)]
    if len(pairs) == len(outcomes) and all(len(pair) == 2 for pair in pairs):
        for side in (0, 1):
            weights = [isinstance(w := pair[side], Atom) and fraction_in(w.text) for pair in pairs]
            others = [
                isinstance(w := pair[1 - side], Atom) and fraction_in(w.text) for pair in pairs
            ]
            if all(weights) and not all(others):
                return [Pair(pair[0].at, pair[side], pair[1 - side]) for pair in pairs]
    return outcomes


def _is_number(item: Item) -> bool:
    return isinstance(item, Atom) and number_in(item.text) is not None


def _as_label(item: Item) -> Atom | None:
    if (
        not isinstance(item, Atom)
        or _is_number(item)
        or item.text.lower() in ("nan", "n/a", "?", "", *_NOTHING)
    ):
        return None
    return item if item.quoted or item.text[0].isalpha() or player_in(item.text) else None


def _label_of(items: list[Item]) -> Atom | None:
    return _as_label(items[0]) if len(items) > 1 else None


def _is_plain_list(item: Item) -> bool:
    return isinstance(item, Group) and not (item.head or _label_of(item.items) or is_object(item))
