"""Serves SmolLM2 as vllm-ascend would, and checks that transformers picks the same tokens.

    python examples/serve_llm.py "Why is the sky blue?" "Name a fruit."

The prompts are packed into one prefill, and then decoded together from a paged cache. Last, the
weights are quantised to W8A8 and stored in FRACTAL_NZ, to see how far that moves the logits.
"""

import argparse
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
import torch_npu
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PROMPTS = [
    "What is the capital of France?",
    "Write one sentence about a lighthouse keeper who finds a letter on the shore at dawn.",
    "Count to five.",
]
BLOCK_SIZE = 128
DTYPE = torch.float16
CAUSAL_FROM_BOTTOM_RIGHT = 3

Linear = Callable[[Tensor], Tensor]


def plain(weight: Tensor) -> Linear:
    on_device = weight.to("npu", DTYPE)
    return lambda x: torch.nn.functional.linear(x, on_device)


def w8a8(weight: Tensor) -> Linear:
    """int8 weights with a scale for each output, and int8 inputs with one for each token."""
    codes, scale = torch_npu.npu_dynamic_quant(weight.to("npu", DTYPE))
    tiled = torch_npu.npu_format_cast(codes.T.contiguous(), torch_npu.Format.FRACTAL_NZ)

    def linear(x: Tensor) -> Tensor:
        x, steps = torch_npu.npu_dynamic_quant(x)
        return torch_npu.npu_quant_matmul(x, tiled, scale, pertoken_scale=steps, output_dtype=DTYPE)

    return linear


@dataclass
class Request:
    tokens: list[int]
    # How many of them are in the cache, and in which of its blocks.
    cached: int = 0
    blocks: list[int] = field(default_factory=list)


class Layer:
    def __init__(self, layer: Any, linear: Callable[[Tensor], Linear], cache: Tensor) -> None:
        attention, mlp = layer.self_attn, layer.mlp
        projections = attention.q_proj, attention.k_proj, attention.v_proj
        self.qkv = linear(torch.cat([each.weight for each in projections]))
        self.output = linear(attention.o_proj.weight)
        self.gate_and_up = linear(torch.cat([mlp.gate_proj.weight, mlp.up_proj.weight]))
        self.down = linear(mlp.down_proj.weight)
        self.first_norm = layer.input_layernorm.weight.to("npu", DTYPE)
        self.second_norm = layer.post_attention_layernorm.weight.to("npu", DTYPE)
        self.keys, self.values = cache


class Server:
    """A Llama model in torch_npu's fused operators."""

    def __init__(self, model: Any, block_count: int, linear: Callable[[Tensor], Linear]) -> None:
        self.config, body = model.config, model.model
        shape = (2, block_count, BLOCK_SIZE, self.config.num_key_value_heads, self.config.head_dim)
        self.layers = [
            Layer(layer, linear, torch.zeros(shape, dtype=DTYPE, device="npu"))
            for layer in body.layers
        ]
        self.free_blocks = list(range(block_count))
        self.embedding = body.embed_tokens.weight.to("npu", DTYPE)
        self.norm = body.norm.weight.to("npu", DTYPE)
        self.head = plain(model.lm_head.weight)
        angles = torch.arange(block_count * BLOCK_SIZE)[:, None] * body.rotary_emb.inv_freq
        self.rope_table = torch.cat([angles.cos(), angles.sin()], 1).to("npu", DTYPE)
        self.triangle = torch.ones(2048, 2048, dtype=torch.bool).triu(1).to("npu")

    def _attend(self, layer: Layer, x: Tensor, places: Tensor, batch: dict[str, Any]) -> Tensor:
        size, (positions, slots) = self.config.head_dim, places
        heads, key_heads = self.config.num_attention_heads, self.config.num_key_value_heads
        q, k, v = layer.qkv(x).split([heads * size, key_heads * size, key_heads * size], 1)
        q, k = torch_npu.npu_mrope(positions, q, k, self.rope_table, size, mrope_section=[0, 0, 0])
        q, k, v = (each.unflatten(1, (-1, size)).contiguous() for each in (q, k, v))
        torch_npu.npu_scatter_pa_kv_cache(k, v, layer.keys, layer.values, slots, cache_mode="Norm")
        out, _ = torch_npu.npu_fused_infer_attention_score(
            q,
            layer.keys.flatten(2),
            layer.values.flatten(2),
            input_layout="TND",
            num_heads=heads,
            num_key_value_heads=key_heads,
            scale=size**-0.5,
            block_size=BLOCK_SIZE,
            atten_mask=self.triangle,
            sparse_mode=CAUSAL_FROM_BOTTOM_RIGHT,
            **batch,
        )
        return layer.output(out.flatten(1))

    def step(self, requests: list[Request]) -> Tensor:
        """Runs all tokens that are not cached yet, packed. Returns each request's last logits."""
        rows = []
        for request in requests:
            while len(request.blocks) * BLOCK_SIZE < len(request.tokens):
                request.blocks.append(self.free_blocks.pop())
            for at in range(request.cached, len(request.tokens)):
                slot = request.blocks[at // BLOCK_SIZE] * BLOCK_SIZE + at % BLOCK_SIZE
                rows.append((request.tokens[at], at, slot))
        ends = list(itertools.accumulate(len(each.tokens) - each.cached for each in requests))
        tables = [torch.tensor(each.blocks, dtype=torch.int32) for each in requests]
        batch = {
            "block_table": torch.nn.utils.rnn.pad_sequence(tables, batch_first=True).to("npu"),
            "actual_seq_lengths": ends,
            "actual_seq_lengths_kv": [len(each.tokens) for each in requests],
        }
        columns, epsilon = torch.tensor(rows).T.contiguous().to("npu"), self.config.rms_norm_eps
        x = self.embedding[columns[0]]
        residual = torch.zeros_like(x)
        for layer in self.layers:
            x, _, residual = torch_npu.npu_add_rms_norm(x, residual, layer.first_norm, epsilon)
            x = self._attend(layer, x, columns[1:], batch)
            x, _, residual = torch_npu.npu_add_rms_norm(x, residual, layer.second_norm, epsilon)
            x = layer.down(torch_npu.npu_swiglu(layer.gate_and_up(x)))
        for request in requests:
            request.cached = len(request.tokens)
        last = (x + residual)[[end - 1 for end in ends]]
        return self.head(torch_npu.npu_rms_norm(last, self.norm, epsilon)[0]).float().cpu()

    def release(self, request: Request) -> None:
        self.free_blocks += request.blocks
        request.blocks, request.cached = [], 0

    def generate(self, prompts: list[list[int]], limit: int, stop: int) -> list[list[int]]:
        """Greedy replies. A request leaves the batch, and frees its blocks, as soon as it ends."""
        requests = [Request(list(prompt)) for prompt in prompts]
        running = requests
        for _ in range(limit):
            for request, token in zip(running, self.step(running).argmax(1).tolist(), strict=True):
                request.tokens.append(token)
                if token == stop:
                    self.release(request)
            running = [request for request in running if request.blocks]
            if not running:
                break
        for request in running:
            self.release(request)
        return [each.tokens[len(prompt) :] for each, prompt in zip(requests, prompts, strict=True)]

    def next_logits(self, prompts: list[list[int]]) -> Tensor:
        requests = [Request(prompt) for prompt in prompts]
        logits = self.step(requests)
        for request in requests:
            self.release(request)
        return logits


def blocks_needed(prompts: list[list[int]], limit: int) -> int:
    return sum(-(-(len(prompt) + limit) // BLOCK_SIZE) for prompt in prompts)


def reference_reply(model: Any, prompt: list[int], limit: int, stop: int) -> list[int]:
    tokens = torch.tensor([prompt])
    options = {"max_new_tokens": limit, "eos_token_id": stop, "pad_token_id": stop}
    reply = model.generate(
        tokens, attention_mask=torch.ones_like(tokens), do_sample=False, **options
    )
    return reply[0, len(prompt) :].tolist()


def describe_movement(exact: Tensor, moved: Tensor) -> str:
    # Adding one number to all logits changes no probability.
    exact, moved = exact - exact.mean(1, keepdim=True), moved - moved.mean(1, keepdim=True)
    same = int((exact.argmax(1) == moved.argmax(1)).sum())
    return (
        f"W8A8 in NZ moves the first token's logits by {(moved - exact).abs().mean():.2f} on average "
        f"and {(moved - exact).abs().max():.2f} at most; their standard deviation is "
        f"{exact.std():.2f}. The likeliest token stays for {same} of {len(exact)} prompts."
    )


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("prompts", nargs="*", default=PROMPTS)
    parser.add_argument("--tokens", type=int, default=24, help="the longest reply (default: 24)")
    arguments = parser.parse_args()
    if arguments.tokens < 1:
        parser.error("--tokens must be at least 1")
    # Without this, npu_format_cast leaves a tensor as it is.
    torch_npu.npu.config.allow_internal_format = True
    tokenizer: Any = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    chats = [[{"role": "user", "content": text}] for text in arguments.prompts]
    prompts = tokenizer.apply_chat_template(chats, add_generation_prompt=True, return_dict=False)
    limit, stop = arguments.tokens, tokenizer.eos_token_id

    server = Server(model, blocks_needed(prompts, limit), plain)
    replies = server.generate(prompts, limit, stop)
    for text, prompt, reply in zip(arguments.prompts, prompts, replies, strict=True):
        print(f"> {text}\n{tokenizer.decode(reply, skip_special_tokens=True)}\n")
        if reply != (expected := reference_reply(model, prompt, limit, stop)):
            sys.exit(f"transformers, in float32, wrote instead:\n{tokenizer.decode(expected)}")
    print(f"All {sum(map(len, replies))} tokens are those of transformers on the CPU.")

    quantised = Server(model, blocks_needed(prompts, limit), w8a8)
    print(describe_movement(server.next_logits(prompts), quantised.next_logits(prompts)))


if __name__ == "__main__":
    main()
