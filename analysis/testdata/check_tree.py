"""Reads a Newick file with DendroPy, and prints what it finds of the living in the CSV beside it."""

import collections
import csv
import math
import sys

import dendropy

newick, table, now = sys.argv[1], sys.argv[2], float(sys.argv[3])
sys.setrecursionlimit(100_000)
tree = dendropy.Tree.get(path=newick, schema="newick", rooting="force-rooted", suppress_leaf_node_taxa=True)
nodes = {node.label: node for node in tree}
with open(table, newline="") as file:
    living = [row for row in csv.DictReader(file) if row["extant"] == "true"]

# DendroPy measures between leaves, so the living, who may be inner nodes, each get one.
for row in living:
    nodes[row["id"]].new_child(edge_length=0, taxon=tree.taxon_namespace.new_taxon(row["id"]))
tree.prune_leaves_without_taxa(suppress_unifurcations=False)
tree.encode_bipartitions(suppress_unifurcations=False)
ancestor = tree.mrca(taxa=tree.taxon_namespace)
while len(ancestor.child_nodes()) == 1:  # mrca stops at the top of an unbranched stem
    ancestor = ancestor.child_nodes()[0]
shares = [n / len(living) for n in collections.Counter(row["genotype"] for row in living).values()]
print(
    tree.length(),
    tree.phylogenetic_distance_matrix().mean_pairwise_distance(),
    math.nan if ancestor is tree.seed_node else now - ancestor.distance_from_root(),
    -sum(p * math.log2(p) for p in shares),
)
