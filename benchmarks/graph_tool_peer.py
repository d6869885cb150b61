"""Time graph-tool's blockmodel. pip cannot install it, so it has an interpreter of its own.

Reads {"rows", "edges", "seeds"} as JSON, columns numbered after rows; prints one JSON fit a line.
"""

import json
import sys
import time

import graph_tool.all as graph_tool

task = json.load(sys.stdin)
graph_tool.openmp_set_num_threads(1)
graph = graph_tool.Graph(directed=False)
graph.add_edge_list(task["edges"])
side = graph.new_vertex_property("int")
side.a[task["rows"] :] = 1
for seed in task["seeds"]:
    graph_tool.seed_rng(seed + 1)  # Zero would ask for a random seed.
    start = time.process_time()
    state = graph_tool.minimize_blockmodel_dl(
        graph, state_args={"deg_corr": True, "clabel": side, "pclabel": side}
    )
    seconds = time.process_time() - start
    print(json.dumps({"seconds": seconds, "blocks": state.get_blocks().a.tolist()}))
