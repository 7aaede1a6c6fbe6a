"""Fine-tunes DistilBERT for 20 steps under transformers' Trainer, on the NPU and on the CPU."""

import itertools
import tempfile

import torch
from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PrinterCallback,
    Trainer,
    TrainingArguments,
    set_seed,
)

MODEL = "distilbert/distilbert-base-uncased"
SUBJECTS = ["The film", "This book", "Our dinner last night", "The hotel", "Her new album"]
VERDICTS = [
    ["was awful", "bored me to tears", "was a waste of money", "let me down"],
    ["was wonderful", "made me very happy", "was worth every penny", "delighted me"],
]


def fine_tune(device: str) -> list[float]:
    """The loss at each step."""
    set_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    # The two devices draw different random numbers, so dropout would part their losses.
    model = AutoModelForSequenceClassification.from_pretrained(
        MODEL, num_labels=2, dropout=0.0, attention_dropout=0.0, seq_classif_dropout=0.0
    )
    reviews = [
        {**tokenizer(f"{subject} {verdict}."), "label": label}
        for label, verdicts in enumerate(VERDICTS)
        for subject, verdict in itertools.product(SUBJECTS, verdicts)
    ]
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            use_cpu=device == "cpu",
            max_steps=20,
            per_device_train_batch_size=4,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        trainer = Trainer(model, arguments, train_dataset=reviews, processing_class=tokenizer)
        trainer.remove_callback(PrinterCallback)
        trainer.train()
    if model.device.type != device:
        raise RuntimeError(f"Trainer chose {model.device}, not {device}")
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


def main() -> None:
    on_npu, on_cpu = fine_tune("npu"), fine_tune("cpu")
    print("step      npu      cpu")
    for step, (ours, theirs) in enumerate(zip(on_npu, on_cpu, strict=True), start=1):
        print(f"{step:4} {ours:8.5f} {theirs:8.5f}")
    torch.testing.assert_close(on_npu, on_cpu, rtol=0, atol=1e-2)


if __name__ == "__main__":
    main()
