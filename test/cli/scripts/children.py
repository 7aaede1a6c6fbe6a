"""For `run --races`: a forked rank, a spawned one that is killed, and a child that is no rank."""

import multiprocessing
import os
import signal

import torch


def fetching():
    return torch.ones(2, device="npu").to("cpu", non_blocking=True)


def forked():
    os.environ["RANK"] = "0"
    fetching().sum()  # race


def killed():
    os.environ["RANK"] = "1"
    fetching().sum()  # race
    os.kill(os.getpid(), signal.SIGKILL)


def no_rank():
    fetching().sum()  # race


if __name__ == "__main__":
    for method, target in (("fork", forked), ("spawn", killed), ("fork", no_rank)):
        process = multiprocessing.get_context(method).Process(target=target)
        process.start()
        process.join()
