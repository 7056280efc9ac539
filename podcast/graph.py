"""The podcast graph. Mixing is a sibling of writing, so clips are encoded while later segments are written."""

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from deercore.run import Run
from podcast.booth import Booth
from podcast.nodes import EpisodeInput, EpisodeNodes, EpisodeState, ScriptState


def build_graph(run: Run, booth: Booth | None = None) -> CompiledStateGraph[EpisodeState, None, EpisodeInput]:
    nodes = EpisodeNodes(run, booth)

    script = StateGraph(ScriptState)
    script.add_node("plan", nodes.plan)
    script.add_node("write", nodes.write)
    script.add_node("assemble", nodes.assemble)
    script.add_edge(START, "plan")
    script.add_conditional_edges("plan", nodes.fan_out, ["write"])
    script.add_edge("write", "assemble")

    graph = StateGraph(EpisodeState, input_schema=EpisodeInput, output_schema=EpisodeState)
    graph.add_node("prepare", nodes.prepare)
    graph.add_node("script", script.compile())
    graph.add_node("speak", nodes.speak)
    graph.add_node("mix", nodes.mix)
    graph.add_edge(START, "prepare")
    graph.add_conditional_edges("prepare", nodes.route, ["script", "speak", "mix", END])
    return graph.compile(name="podcast")
