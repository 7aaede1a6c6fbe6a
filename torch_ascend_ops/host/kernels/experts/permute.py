"""Routing for training: permute and unpermute, with their gradients.

The experts come as ids, or as a *routing map* of tokens by experts. Unless it is padded, `rows`
says which row of the permuted tokens holds each copy. Padded, it gives each row's token.
"""

import torch
from torch import Tensor

from ...._cann.checks import require_shape
from ...math.routing import (
    inverse,
    positions,
    require_values,
    store_or_clear,
    take_rows,
    weighted_sum,
)
from .. import Out, kernel, require, store


def _refuse_padding(is_padded: bool) -> None:
    require(not is_padded, "CANN has no padded_mode here; the routing map forms have drop_and_pad")


def _by_token(rows: Tensor, k: int, kept: int) -> Tensor:
    """A copy whose row was cut off by num_out_tokens counts as zeros."""
    require(k > 0 and rows.numel() % k == 0, f"{rows.numel()} rows are not {k} for each token")
    return rows.masked_fill(rows >= kept, -1).reshape(rows.numel() // k, k)


@kernel()
def aclnnMoeTokenPermute(
    tokens: Tensor, experts: Tensor, kept: int, is_padded: bool
) -> tuple[Tensor, Tensor]:
    _refuse_padding(is_padded)
    require(len(experts) == len(tokens), f"{len(tokens)} tokens have {len(experts)} rows of ids")
    order = experts.flatten().argsort(stable=True)
    k = experts.shape[1] if experts.dim() == 2 else 1
    return tokens.index_select(0, order[: kept or None] // max(k, 1)), inverse(order)


@kernel()
def aclnnMoeTokenPermuteGrad(grad: Tensor, rows: Tensor, k: int, is_padded: bool) -> Tensor:
    _refuse_padding(is_padded)
    return weighted_sum(grad, _by_token(rows, k, len(grad)), None)


@kernel()
def aclnnMoeTokenUnpermute(
    permuted: Tensor, rows: Tensor, probs: Tensor | None, is_padded: bool, shape: list[int] | None
) -> Tensor:
    _refuse_padding(is_padded)
    k = 1 if probs is None else probs.shape[1]
    return weighted_sum(permuted, _by_token(rows, k, len(permuted)), probs)


@kernel()
def aclnnMoeTokenUnpermuteGrad(
    permuted: Tensor | None,
    grad: Tensor,
    rows: Tensor,
    probs: Tensor | None,
    is_padded: bool,
    shape: list[int] | None,
    d_permuted: Out,
    d_probs: Out | None,
) -> None:
    _refuse_padding(is_padded)
    kept = len(d_permuted)
    rows = _by_token(rows, 1 if probs is None else probs.shape[1], kept)
    require_shape("the gradient", grad, len(rows), d_permuted.shape[1])
    grad = grad.float()
    # The row after the last takes the dropped copies.
    total = grad.new_zeros(kept + 1, grad.shape[1])
    for copy, index in enumerate(rows.long().unbind(1)):
        share = grad if probs is None else grad * probs[:, copy, None]
        total.index_add_(0, index % (kept + 1), share)
    store(d_permuted, total[:kept])
    if probs is None:
        store_or_clear(d_probs, None)
    elif permuted is None:
        raise ValueError("the gradient of probs needs the permuted tokens")
    else:
        dots = [(take_rows(permuted, index) * grad).sum(1) for index in rows.unbind(1)]
        store_or_clear(d_probs, torch.stack(dots, 1))


def _routed_cells(routing_map: Tensor | None, count: int) -> tuple[Tensor, Tensor]:
    """The token and the expert of each of `count` permuted rows."""
    if routing_map is None:
        raise ValueError("probs need the routing map")
    is_routed, tokens = routing_map.bool(), max(len(routing_map), 1)
    require(count <= is_routed.numel(), f"the routing map has fewer than {count} cells")
    require_values(
        (is_routed.sum(1) == count // tokens) | ~is_routed.any(),
        f"each token must be routed to exactly {count // tokens} experts",
    )
    cells = (~is_routed).t().flatten().argsort(stable=True)[:count]
    return cells % tokens, cells // tokens


def _padded_cells(tokens: Tensor, expert_num: int) -> tuple[Tensor, Tensor]:
    require(len(tokens) % expert_num == 0, f"{expert_num} experts cannot share {len(tokens)} rows")
    return tokens.long(), positions(tokens) // max(len(tokens) // expert_num, 1)


def _cells(
    tokens: Tensor, routing_map: Tensor | None, expert_num: int, is_padded: bool
) -> tuple[Tensor, Tensor]:
    if is_padded:
        return _padded_cells(tokens, expert_num)
    return _routed_cells(routing_map, len(tokens))


def _tokens_of_rows(rows: Tensor, token_num: int) -> Tensor:
    return inverse(rows) // max(len(rows) // max(token_num, 1), 1)


def _summed_by_token(permuted: Tensor, tokens: Tensor, token_num: int) -> Tensor:
    total = permuted.new_zeros(token_num, permuted.shape[1], dtype=torch.float32)
    return total.index_add_(0, tokens, permuted.float())


def _spread_over_map(values: Tensor, cells: tuple[Tensor, Tensor], *shape: int) -> Tensor:
    return values.new_zeros(shape).index_put_(cells, values)


@kernel()
def aclnnMoeTokenPermuteWithRoutingMap(
    tokens: Tensor, routing_map: Tensor, probs: Tensor | None, count: int, is_padded: bool
) -> tuple[Tensor, Tensor | None, Tensor]:
    token_num, expert_num = routing_map.shape
    require(token_num == len(tokens), f"the routing map has {token_num} rows, not {len(tokens)}")
    require(0 <= count <= routing_map.numel(), f"num_out_tokens cannot be {count} with this map")
    require_shape("probs", probs, token_num, expert_num)
    if is_padded:
        # An expert with room to spare fills it with the first tokens that it was not sent.
        ranked = (~routing_map.bool()).t().argsort(dim=1, stable=True)
        rows = ranked[:, : count // expert_num].flatten()
        cells = _padded_cells(rows, expert_num)
    else:
        cells = _routed_cells(routing_map, count - count % max(token_num, 1))
        rows = cells[0].argsort(stable=True)
    return tokens[cells[0]], None if probs is None else probs[cells], rows


@kernel()
def aclnnMoeTokenPermuteWithRoutingMapGrad(
    grad: Tensor,
    probs_grad: Tensor | None,
    rows: Tensor,
    routing_map: Tensor | None,
    expert_num: int,
    token_num: int,
    is_padded: bool,
) -> tuple[Tensor, Tensor | None]:
    d_tokens = _summed_by_token(
        grad, rows if is_padded else _tokens_of_rows(rows, token_num), token_num
    )
    if probs_grad is None:
        return d_tokens, None
    cells = _cells(rows, routing_map, expert_num, is_padded)
    return d_tokens, _spread_over_map(probs_grad, cells, token_num, expert_num)


@kernel()
def aclnnMoeTokenUnpermuteWithRoutingMap(
    permuted: Tensor,
    rows: Tensor,
    routing_map: Tensor | None,
    probs: Tensor | None,
    is_padded: bool,
    shape: list[int] | None,
    out: Out,
    order_out: Out | None,
    sorted_tokens_out: Out | None,
    probs_out: Out | None,
) -> None:
    require(shape in (None, list(out.shape)), f"restore_shape is not {list(out.shape)}")
    tokens = rows if is_padded else _tokens_of_rows(rows, len(out))
    weights = None
    if probs is not None:
        weights = probs[_cells(tokens, routing_map, probs.shape[1], is_padded)]
        permuted = permuted.float() * weights[:, None]
    store(out, _summed_by_token(permuted, tokens, len(out)))
    sorted_tokens, order = tokens.sort(stable=True)
    store_or_clear(order_out, order)
    store_or_clear(sorted_tokens_out, sorted_tokens)
    store_or_clear(probs_out, weights)


@kernel()
def aclnnMoeTokenUnpermuteWithRoutingMapGrad(
    grad: Tensor,
    order: Tensor,
    sorted_tokens: Tensor,
    routing_map: Tensor | None,
    permuted: Tensor | None,
    probs: Tensor | None,
    is_padded: bool,
    shape: list[int] | None,
) -> tuple[Tensor, Tensor | None]:
    tokens = sorted_tokens[inverse(order)] if is_padded else _tokens_of_rows(order, len(grad))
    shares = grad.index_select(0, tokens)
    if probs is None:
        return shares, None
    if permuted is None:
        raise ValueError("the gradient of probs needs the permuted tokens")
    cells = _cells(tokens, routing_map, probs.shape[1], is_padded)
    d_probs = _spread_over_map((shares.float() * permuted).sum(1), cells, *probs.shape)
    return shares.float() * probs[cells][:, None], d_probs
