"""Small random models of the usual families give what they give on the CPU."""

import copy

import pytest
import torch
import transformers as hf
from torch import nn

from support.models import (
    DECODERS,
    SMALL,
    VISION_MODELS,
    VOCABULARY,
    LossAndLogits,
    labels,
    t5,
    text,
    whisper,
    without_dropout,
)
from support.parity import assert_like_cpu

pytestmark = pytest.mark.matrix("ascend950", without="eager|autocast")


@pytest.mark.parametrize("name", VISION_MODELS)
def test_vision_model(name):
    model, images = without_dropout(VISION_MODELS[name]()), torch.randn(4, 3, 64, 64)
    assert_like_cpu(model, images, tolerance=1e-3)
    with torch.no_grad():
        assert_like_cpu(model.eval(), images)


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("padded", [True, False])
@pytest.mark.parametrize("name", DECODERS)
def test_decoder(name, padded, attention):
    model = hf.AutoModelForCausalLM.from_config(DECODERS[name](), attn_implementation=attention)
    assert_like_cpu(LossAndLogits(model), text(padded) | labels())


def test_bert():
    assert_like_cpu(LossAndLogits(hf.BertForMaskedLM(hf.BertConfig(**SMALL))), text() | labels())


def test_t5():
    assert_like_cpu(LossAndLogits(t5()), text() | labels())


def test_whisper():
    model = LossAndLogits(whisper())
    assert_like_cpu(model, {"input_features": torch.randn(2, 8, 20)} | labels())


def test_lstm_tagger():
    model = nn.Sequential(nn.Embedding(VOCABULARY, 8), nn.LSTM(8, 8, batch_first=True))
    assert_like_cpu(model, text()["input_ids"])


def generate(model, prompt, device, **options):
    prompt = {name: tensor.to(device) for name, tensor in prompt.items()}
    model = copy.deepcopy(model).to(device).eval()
    return model.generate(**prompt, max_new_tokens=6, **options)


@pytest.mark.parametrize("options", [{}, {"num_beams": 3, "repetition_penalty": 1.3}], ids=str)
@pytest.mark.parametrize("name", [*DECODERS, "t5"])
def test_search_finds_the_same_tokens(name, options):
    model = t5() if name == "t5" else hf.AutoModelForCausalLM.from_config(DECODERS[name]())
    prompt = text()
    expected = generate(model, prompt, "cpu", **options)
    assert generate(model, prompt, "npu", **options).tolist() == expected.tolist()


def test_sampling_is_seeded_and_stays_among_the_likeliest_tokens():
    model, prompt = hf.AutoModelForCausalLM.from_config(DECODERS["gpt2"]()).eval(), text(False)

    def sample(seed):
        torch.manual_seed(seed)
        options = {"top_k": 4, "top_p": 0.95, "temperature": 2.0, "eos_token_id": None}
        return generate(model, prompt, "npu", do_sample=True, **options).cpu()

    tokens = sample(1)
    assert tokens.tolist() == sample(1).tolist() != sample(2).tolist()
    likeliest = model(tokens).logits[:, 6:-1].topk(4).indices
    assert (likeliest == tokens[:, 7:, None]).any(-1).all()


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_training_under_autocast_with_dropout(dtype):
    model = hf.AutoModelForCausalLM.from_config(DECODERS["gpt2"]()).npu().train()
    optimiser, scaler = torch.optim.AdamW(model.parameters(), 1e-2), torch.amp.GradScaler("npu", 64)
    ids, losses = text()["input_ids"].npu(), []
    for _ in range(20):
        with torch.autocast("npu", dtype):
            loss = model(ids, labels=ids).loss
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()
        optimiser.zero_grad()
        losses.append(loss.item())
    assert losses[-1] < losses[0] / 2
