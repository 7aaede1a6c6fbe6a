"""Small random models of the usual families, and their inputs."""

import timm
import torch
import transformers as hf
from timm.models import mobilenetv3
from torch import nn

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


def text(padded=True, length=7):
    ids = torch.randint(3, VOCABULARY, (2, length))
    mask = torch.ones_like(ids)
    mask[0, :2] = 0 if padded else 1
    return {"input_ids": ids, "attention_mask": mask}


def labels(length=7):
    return {"labels": torch.randint(3, VOCABULARY, (2, length))}


def t5():
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 32, "num_layers": 2, "num_heads": 4}
    config = hf.T5Config(vocab_size=VOCABULARY, decoder_start_token_id=0, **sizes)
    return hf.T5ForConditionalGeneration(config)


def whisper():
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
    return hf.WhisperForConditionalGeneration(config)
