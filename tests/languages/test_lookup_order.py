"""What a call resolves to does not depend on what the same read has looked up before."""

from itertools import permutations

import pytest

from whydb.query.calls.graph import CallGraph

_STEPS = "".join(f"    a{n + 1} = a{n}\n" for n in range(60))
PROJECTS = {
    "a base that is found through its own subtype": {
        "lib/shop.rb": """
            module Shop
              module Models
                include Shop::Models::Priced
                def self.configure; end
                module Priced
                  def price; end
                end
                module Taxed
                  def tax
                    price
                  end
                end
              end
            end""",
        "lib/use.rb": "Shop::Models.configure\nShop::Models::Priced.price\nShop::Models.price",
    },
    "fields that are assigned to each other": {
        "lib/till.py": """
            class Card:
                def pay(self): ...
            class Cash:
                def pay(self): ...
            class Till:
                def swap(self):
                    self.first = self.second
                    self.second = self.first
                def open(self):
                    self.first = Card()
                    self.second = Cash()
                def close(self):
                    self.first.pay()
                    self.second.pay()""",
    },
    "a trail that is too long to follow": {
        "lib/till.py": "class Card:\n    def pay(self): ...\n"
        f"def close(a0: Card):\n{_STEPS}    a30.pay()\n    a60.pay()\n",
    },
}


def targets(reader, calls):
    """Of each call, in a graph that is asked nothing else."""
    graph = CallGraph(reader)
    found = {}
    for file_id, call in calls:
        resolver, unit = graph.open(file_id)
        found[file_id, call] = resolver.resolve(unit, call)
    return found


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_a_call_has_the_same_targets_after_any_other(repo, files):
    def compare(reader):
        units = [CallGraph(reader).open(file.id)[1] for file in reader.index.files.at_paths(files)]
        calls = [(unit.id, call) for unit in units for call in unit.facts.calls]
        alone = {call: targets(reader, [call])[call] for call in calls}
        assert any(each.spans for each in alone.values())
        for other, call in permutations(calls, 2):
            assert targets(reader, [other, call])[call] == alone[call], (other, call)

    repo.commit("Start", files)
    repo.read(compare)
