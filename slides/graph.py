"""The slides graph: outline, fit, render. Given an outline, it starts at fitting."""

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from deercore.run import Run
from slides.nodes import DeckInput, DeckNodes, DeckState


def build_graph(run: Run) -> CompiledStateGraph[DeckState, None, DeckInput]:
    nodes = DeckNodes(run)
    graph = StateGraph(DeckState, input_schema=DeckInput, output_schema=DeckState)
    graph.add_node("outline", nodes.outline)
    graph.add_node("write", nodes.write)
    graph.add_node("assemble", nodes.assemble)
    graph.add_node("fit", nodes.fit)
    graph.add_node("render", nodes.render)
    graph.add_conditional_edges(START, nodes.route, ["outline", "fit"])
    graph.add_conditional_edges("outline", nodes.fan_out, ["write"])
    graph.add_edge("write", "assemble")
    graph.add_edge("assemble", "fit")
    graph.add_edge("fit", "render")
    return graph.compile(name="slides")
