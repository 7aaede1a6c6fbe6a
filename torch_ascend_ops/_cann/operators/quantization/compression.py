"""HANS, a lossless compression of floats: it packs each one's top byte, and keeps the rest as is."""

from torch import Tensor

from .. import Call, Faults, limit, require, within


class Hans(Call):
    prototypes = {"aclnnHansDecode": "rest fixed var counts all_fixed plain"}

    plain: Tensor
    counts: Tensor
    all_fixed: bool
    rest: Tensor
    fixed: Tensor
    var: Tensor

    def check(self) -> None:
        count, needed = self.counts.numel(), self.plain.nbytes - self.plain.numel()
        require(count == 256, f"pdf has {count} elements, not 256")
        require(
            self.rest.nbytes == needed, f"the mantissa has {self.rest.nbytes} bytes, not {needed}"
        )


class HansEncode(Hans):
    prototypes = {"aclnnHansEncode": "plain counts _ all_fixed rest fixed var"}

    def check(self) -> None:
        super().check()
        room = self.fixed.nbytes + (0 if self.all_fixed else self.var.nbytes)
        # A card adds the constant once for each core that it uses.
        needed = self.plain.numel() + self.plain.numel() // 64 + 8448
        require(room >= needed, f"the packed bytes may need {needed} bytes, and there are {room}")

    @limit(source="hicann/ops-math: math/hans_encode/docs/aclnnHansEncode.md")
    def fused_sizes(self) -> Faults:
        yield from within(
            "the number of elements", self.plain.numel(), range(32_768, 2**40 + 1, 64)
        )
        yield from within("the number of fixed bytes", self.fixed.nbytes, range(512, 2**40 + 1))
