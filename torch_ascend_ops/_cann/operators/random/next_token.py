"""Choosing a language model's next token: top-k, top-p and min-p."""

from torch import Tensor

from .. import Call, Maybe, Out, require, require_shape

# A larger k turns top-k off.
LARGEST_K = 1024


class Filter(Call, of="aclnnApplyTopKTopP"):
    logits: Tensor
    p: Maybe
    k: Maybe

    def check(self) -> None:
        require(self.p is not None or self.k is not None, "p and k cannot both be absent")
        require_shape("p", self.p, len(self.logits))
        require_shape("k", self.k, len(self.logits))


class Sample(Call):
    prototypes = {
        "aclnnTopKTopPSample": "logits k p noise epsilon wants_logits guess chosen kept_logits",
        "aclnnTopKTopPSampleV2": """logits k p noise min_p epsilon wants_logits guess largest_k
            are_logits wants_candidates chosen kept_logits candidates shares""",
    }

    logits: Tensor
    k: Tensor
    p: Tensor
    # Drawn from the exponential distribution.
    noise: Maybe
    min_p: Maybe = None
    epsilon: float
    wants_logits: bool
    # It only makes the chip quicker.
    guess: int
    largest_k: int = LARGEST_K
    are_logits: bool = True
    wants_candidates: bool = False
    chosen: Out
    kept_logits: Out | None
    candidates: Out | None = None
    shares: Out | None = None

    def check(self) -> None:
        rows = len(self.logits)
        for each in (self.k, self.p, self.min_p, self.chosen):
            require(each is None or each.numel() == rows, "top_k, top_p and min_ps are [batch]")
        require(
            self.noise is None or self.wants_candidates or self.noise.shape == self.logits.shape,
            "q must have the shape of logits",
        )
