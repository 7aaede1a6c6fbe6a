import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from support.parity import assert_like_cpu, leaf

pytestmark = pytest.mark.matrix(
    "ascend950", without="test_cell.*LSTM|packed_lstm.*(layers|bidirectional)"
)

pytestmark = pytest.mark.filterwarnings("ignore:.*(LSTM fallback|internal format)")


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU, nn.RNN])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"batch_first": True},
        {"bias": False, "bidirectional": True},
        {"bias": False, "num_layers": 2},
        {"num_layers": 3, "bidirectional": True, "batch_first": True},
    ],
    ids=str,
)
def test_sequence(kind, options):
    module = kind(3, 4, **options)
    batch = 5 if module.batch_first else 2
    shape = (module.num_layers * (1 + module.bidirectional), batch, 4)
    initial = (leaf(*shape), leaf(*shape)) if kind is nn.LSTM else leaf(*shape)
    assert_like_cpu(module, leaf(5, 2, 3), initial, tolerance=1e-5)
    with torch.no_grad():
        assert_like_cpu(module.eval(), leaf(5, 2, 3), tolerance=1e-5)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("kind", [nn.LSTMCell, nn.GRUCell])
def test_cell(kind, bias):
    initial = (leaf(2, 4), leaf(2, 4)) if kind is nn.LSTMCell else leaf(2, 4)
    assert_like_cpu(kind(3, 4, bias), leaf(2, 3), initial, tolerance=1e-5)


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
@pytest.mark.parametrize("part", [0, 1])
def test_only_one_result_is_used(kind, part):
    class Partial(kind):
        def forward(self, x):
            return super().forward(x)[part][-1]

    assert_like_cpu(Partial(3, 4), leaf(5, 2, 3), dtype=torch.float16, tolerance=5e-3)


@pytest.mark.parametrize("options", [{}, {"num_layers": 2}, {"bidirectional": True}], ids=str)
def test_packed_lstm(options):
    class Packed(nn.LSTM):
        def forward(self, x):
            output, state = super().forward(pack_padded_sequence(x, [5, 3, 1]))
            # torch_npu drops the gradient of a packed reverse direction's final state.
            state = [part.detach() if self.bidirectional else part for part in state]
            return pad_packed_sequence(output)[0], state

    # The gradient of torch_npu's packing is wrong, so only the parameters' are compared.
    assert_like_cpu(Packed(3, 4, **options), torch.randn(5, 3, 3), tolerance=1e-5)


def test_fused_lstm_cell():
    def by_formula(from_input, from_hidden, c, input_bias, hidden_bias):
        i, f, g, o = (from_input + from_hidden + input_bias + hidden_bias).chunk(4, 1)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        return o.sigmoid() * c.tanh(), c

    inputs = leaf(2, 12), leaf(2, 12), leaf(2, 3), leaf(12), leaf(12)
    fused = torch.ops.aten._thnn_fused_lstm_cell
    assert_like_cpu(lambda *xs: fused(*xs)[:2], *inputs, reference=by_formula)
