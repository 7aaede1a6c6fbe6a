import pytest


@pytest.fixture
def captured():
    """Captures a call, and returns the graph and the call's result."""
    import torch

    def capture(function, *arguments, **options):
        graph = torch.npu.NPUGraph()
        with torch.npu.graph(graph, **options):
            result = function(*arguments)
        return graph, result

    stream = torch.npu.current_stream()
    yield capture
    # A capture that fails as it ends leaves its stream current, on a card too.
    torch.npu.set_stream(stream)
