"""Would a Llama of 8 billion parameters train on 64 cards? An ordinary FSDP2 script, to run dry.

torch-ascend-ops run --dry --world-size 64 examples/size_llama.py
"""

import argparse
import os
from typing import Any

import torch
import torch.distributed as dist
import torch_npu
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import MixedPrecisionPolicy, fully_shard
from transformers import LlamaConfig, LlamaForCausalLM

SIZES: dict[str, Any] = {
    "vocab_size": 128256,
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
}
# The second step is the first to hold the optimiser's state throughout.
STEPS = 2


def sharded_model(tokens: int) -> Any:
    config = LlamaConfig(**SIZES, max_position_embeddings=tokens)
    with torch.device("meta"):
        model: Any = LlamaForCausalLM(config)
    mesh = init_device_mesh("npu", (dist.get_world_size(),))
    precision = MixedPrecisionPolicy(param_dtype=torch.bfloat16, reduce_dtype=torch.float32)
    for module in (*model.model.layers, model):
        fully_shard(module, mesh=mesh, mp_policy=precision)
    # A real job would now load a checkpoint.
    return model.to_empty(device="npu")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=4096, help="in each rank's batch")
    parser.add_argument("--recompute", action="store_true", help="checkpoint the activations")
    args = parser.parse_args()
    if "LOCAL_RANK" not in os.environ:
        parser.error("run it with `torch-ascend-ops run --dry --world-size 64`")

    torch_npu.npu.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("hccl")
    model = sharded_model(args.tokens)
    if args.recompute:
        model.gradient_checkpointing_enable()
    optimiser = torch.optim.AdamW(model.parameters())
    for _ in range(STEPS):
        batch = torch.randint(SIZES["vocab_size"], (1, args.tokens)).to("npu")
        model(input_ids=batch, labels=batch).loss.backward()
        optimiser.step()
        optimiser.zero_grad()

    parameters = sum(parameter.numel() for parameter in model.parameters())
    peak = torch_npu.npu.max_memory_allocated() / 2**30
    print(f"{parameters / 1e9:.2f} billion parameters on {dist.get_world_size()} cards: ", end="")
    print(f"{peak:.1f} GiB on each")
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
