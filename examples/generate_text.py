"""Continues a prompt with distilgpt2 on the NPU, and checks that the CPU picks the same tokens.

python examples/generate_text.py "The meaning of life is"
"""

import argparse
import sys
from typing import Any

from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "distilbert/distilgpt2"
NEW_TOKENS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prompt", nargs="?", default="The lighthouse keeper opened the door and")
    prompt = parser.parse_args().prompt
    if not prompt:
        parser.error("the prompt is empty")
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model: Any = AutoModelForCausalLM.from_pretrained(MODEL)

    def greedy_tokens(device: str) -> list[int]:
        inputs = tokenizer(prompt, return_tensors="pt").to(device)
        options = {"max_new_tokens": NEW_TOKENS, "pad_token_id": tokenizer.eos_token_id}
        return model.to(device).generate(**inputs, do_sample=False, **options)[0].tolist()

    on_cpu, on_npu = greedy_tokens("cpu"), greedy_tokens("npu")
    print(tokenizer.decode(on_npu))
    if on_npu != on_cpu:
        sys.exit(f"The CPU wrote instead:\n{tokenizer.decode(on_cpu)}")
    print(f"\nAll {len(on_npu)} tokens are the same on the CPU.")


if __name__ == "__main__":
    main()
