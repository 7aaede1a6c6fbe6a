"""Keeping a stream busy for a number of the chip's cycles."""

from .. import Call, require


class Sleep(Call, of="aclnnSleep"):
    cycles: list[int]

    def check(self) -> None:
        cycles = self.cycles
        require(len(cycles) == 1 and cycles[0] > 0, f"cycles is {cycles}, not one positive number")
