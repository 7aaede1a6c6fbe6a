"""Small random models of the usual families give what they give on the CPU."""

import copy

import pytest
import timm
import torch
import transformers as hf
from timm.models import mobilenetv3
from torch import nn

from support.parity import assert_like_cpu

pytestmark = pytest.mark.matrix("ascend950", without="eager|autocast")

VOCABULARY = 50
SMALL = {
    "vocab_size": VOCABULARY,
    "hidden_size": 16,
    "intermediate_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
TOKENS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}

VISION_MODELS = {
    "resnet": lambda: timm.create_model("test_resnet", num_classes=5),
    "efficientnet": lambda: timm.create_model("test_efficientnet", num_classes=5),
    "mobilenet": lambda: mobilenetv3.mobilenetv3_small_050(num_classes=5),
    "convnext": lambda: timm.create_model("test_convnext", num_classes=5, ls_init_value=1.0),
    "vit": lambda: timm.create_model("test_vit", num_classes=5, img_size=64, depth=2),
    "swin": lambda: timm.models.SwinTransformer(
        64, num_classes=5, embed_dim=8, depths=(2, 2), num_heads=(1, 2), window_size=4
    ),
}
DECODERS = {
    "gpt2": lambda: hf.GPT2Config(
        vocab_size=VOCABULARY, n_embd=16, n_layer=2, n_head=4, initializer_range=0.3, **TOKENS
    ),
    "llama": lambda: hf.LlamaConfig(
        num_key_value_heads=2, initializer_range=0.3, **SMALL, **TOKENS
    ),
    "qwen2": lambda: hf.Qwen2Config(
        num_key_value_heads=1, initializer_range=0.3, **SMALL, **TOKENS
    ),
}


def without_dropout(model):
    """Training mode, less what is random: the two devices draw different numbers."""
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0
        for name in ("dropout", "attention_dropout", "drop_prob"):
            if isinstance(getattr(module, name, None), float):
                setattr(module, name, 0.0)
    return model.train()


class LossAndLogits(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = without_dropout(model)

    def forward(self, batch):
        result = self.model(**batch)
        return result.loss, result.logits


def text(padded=True):
    ids = torch.randint(3, VOCABULARY, (2, 7))
    mask = torch.ones_like(ids)
    mask[0, :2] = 0 if padded else 1
    return {"input_ids": ids, "attention_mask": mask}


def labels():
    return {"labels": torch.randint(3, VOCABULARY, (2, 7))}


def t5():
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 2, "num_heads": 4}
    config = hf.T5Config(vocab_size=VOCABULARY, decoder_start_token_id=0, **sizes)
    return hf.T5ForConditionalGeneration(config)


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
    sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 32}
    config = hf.WhisperConfig(
        vocab_size=VOCABULARY,
        d_model=16,
        num_mel_bins=8,
        max_source_positions=10,
        decoder_start_token_id=1,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
        **TOKENS,
    )
    model = LossAndLogits(hf.WhisperForConditionalGeneration(config))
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
