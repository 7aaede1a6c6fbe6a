"""The GRU. Unlike the LSTM, it has a parameter for packed sequences that it cannot use."""

from .. import Call, Maybe, require


class Gru(Call):
    prototypes = {
        "aclnnGRU": "_ _ _ batch_sizes",
        "aclnnGRUBackward": "_ _ _ _ _ _ _ _ _ _ batch_sizes",
    }

    batch_sizes: Maybe

    def check(self) -> None:
        require(self.batch_sizes is None, "CANN's GRU takes no packed sequences")
