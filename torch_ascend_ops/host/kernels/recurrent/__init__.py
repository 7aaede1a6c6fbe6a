"""Recurrent layers: LSTM, GRU and the gated delta rule."""
