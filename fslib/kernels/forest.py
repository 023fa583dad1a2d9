"""Out-of-bag permutation importance of a random forest (Breiman 2001), with ranger's defaults.

Values are replaced by ranks once. A node then sets one bit for each rank that it holds and walks the
set bits, so nothing is sorted while trees grow. With two classes and few samples, vector instructions
first score every threshold of every candidate roughly, and only the best candidates are walked.

The file runs from the forest down to a tree, a node and a feature, and ends with the vector code. These
call one another, so numba's cache needs them in one file.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import Unsigned, inlined, kernel

# The columns of `nodes`. CHILD is the left child, which the right one follows; in a leaf it is the class.
FEATURE, CHILD, START, END = range(4)
LEAF = -1  # stands in for the feature of a node that is not split

# A row's weight is the number of times that it was drawn. With two classes it is packed into the low half
# of an integer, and its weight in class 1 into the high half, so that one addition serves both.
HALF_BITS = 32
LOW_HALF = 2**HALF_BITS - 1
WORD_BITS = 64

LARGEST_BYTE = 255  # screening keeps ranks and weights in bytes, so it needs at most this many samples
LANES = 32  # features that are screened side by side
MEMBERS_PER_PASS = 2  # each gives two thresholds
RANK, WEIGHT = range(2)  # the middle axis of `block`, the screening's members × 2 × LANES bytes
PICK, STATE_BEFORE = range(2)  # the columns of `draws`, which has a row for each feature that is screened
FEW_ROWS = 4  # are soon split perfectly, which ends the search, so screening would not pay
ROUGH_ERROR = 1e-3  # more than float32 can be wrong by in a score of at most LARGEST_BYTE

# Knuth's constants for a 64-bit linear congruential generator.
MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407


@kernel
def dense_ranks(columns: Floats, order: Ints) -> Ints:
    """Each value's rank within its row, equal values sharing one."""
    ranks = np.zeros(columns.shape, np.uint32)
    for j in range(columns.shape[0]):
        for i in range(1, columns.shape[1]):
            here = order[j, i]
            before = order[j, i - 1]
            ranks[j, here] = ranks[j, before] + (columns[j, here] > columns[j, before])
    return ranks


@kernel
def importance(
    columns: Floats, ranks: Ints, levels: int, pool: Ints, y: Ints, trees: int, seed: int
) -> Floats:
    """The mean over trees of the out-of-bag error that shuffling each feature adds.

    Every rank is below `levels`. Only the features in `pool` are used, and it is left shuffled.
    """
    d, n = columns.shape
    classes = y.max() + 1
    state = np.full(1, seed, np.uint64)
    result = np.zeros(d)
    reciprocal = 1 / np.maximum(np.arange(n + 1), 1)
    weight = np.empty(n, np.int64)
    in_bag = np.empty(n, np.uint32)
    out_of_bag = np.empty(n, np.int64)
    nodes = np.empty((2 * n, 4), np.int64)
    threshold = np.empty(2 * n)
    for _ in range(trees):
        weight[:] = 0
        for _ in range(n):
            weight[_below(state, n)] += 1
        drawn = left_out = 0
        for i in range(n):
            in_bag[drawn] = i
            out_of_bag[left_out] = i
            drawn += weight[i] > 0
            left_out += weight[i] == 0
        rows = in_bag[:drawn]
        size = _grow(
            columns, ranks, levels, y, classes, weight, rows, pool, reciprocal, state, nodes, threshold
        )
        if left_out:
            _add_errors(columns, y, nodes[:size], threshold, out_of_bag[:left_out], state, result)
    return result / trees


@kernel
def _add_errors(
    columns: Floats, y: Ints, nodes: Ints, threshold: Floats, rows: Ints, state: Ints, result: Floats
) -> None:
    """Shuffle each of the tree's features among the out-of-bag rows, and add the error that this causes.

    Only the rows that reach one of the feature's nodes can change, so only they are sent down again.
    """
    places, wrong = _send_down(columns, y, nodes, threshold, rows)
    donors = rows.copy()  # whose value of the shuffled feature each row takes
    waiting = nodes[:, FEATURE].copy()
    last_shuffled = np.full(len(rows), LEAF)
    for first in range(len(nodes)):
        feature = waiting[first]
        if feature == LEAF:
            continue
        for i in range(len(rows) - 1, 0, -1):
            j = Unsigned(_below(state, i + 1))
            donors[Unsigned(i)], donors[j] = donors[j], donors[Unsigned(i)]
        added = 0
        for top in range(Unsigned(first), Unsigned(len(nodes))):
            if waiting[top] != feature:
                continue
            waiting[top] = LEAF
            for i in range(Unsigned(nodes[top, START]), Unsigned(nodes[top, END])):
                place = Unsigned(places[i])
                if last_shuffled[place] == feature:
                    continue
                last_shuffled[place] = feature
                at = Unsigned(top)
                while nodes[at, FEATURE] != LEAF:
                    row = donors[place] if nodes[at, FEATURE] == feature else rows[place]
                    goes_right = columns[Unsigned(nodes[at, FEATURE]), Unsigned(row)] > threshold[at]
                    at = Unsigned(nodes[at, CHILD] + goes_right)
                added += int(nodes[at, CHILD] != y[Unsigned(rows[place])]) - int(wrong[place])
        result[feature] += added / len(rows)


@inlined
def _send_down(columns: Floats, y: Ints, nodes: Ints, threshold: Floats, rows: Ints) -> tuple[Ints, Mask]:
    """The places in `rows`, sorted so that each node's lie from its START to its END; and the mistakes."""
    places = np.arange(len(rows))
    wrong = np.empty(len(rows), np.bool_)
    _set_rows(nodes, 0, 0, len(rows))
    for node in range(len(nodes)):
        feature = nodes[node, FEATURE]
        child = nodes[node, CHILD]
        start = nodes[node, START]
        end = nodes[node, END]
        middle = start
        for i in range(Unsigned(start), Unsigned(end)):
            place = Unsigned(places[i])
            if feature == LEAF:
                wrong[place] = child != y[Unsigned(rows[place])]
            else:
                places[i] = places[Unsigned(middle)]
                places[Unsigned(middle)] = place
                middle += columns[Unsigned(feature), Unsigned(rows[place])] <= threshold[node]
        if feature != LEAF:
            _set_rows(nodes, child, start, middle)
            _set_rows(nodes, child + 1, middle, end)
    return places, wrong


@inlined
def _set_rows(nodes: Ints, node: int, start: int, end: int) -> None:
    nodes[node, START] = start
    nodes[node, END] = end


@kernel
def _grow(
    columns: Floats,
    ranks: Ints,
    levels: int,
    y: Ints,
    classes: int,
    weight: Ints,
    rows: Ints,
    pool: Ints,
    reciprocal: Floats,
    state: Ints,
    nodes: Ints,
    threshold: Floats,
) -> int:
    """Grow one tree until its leaves are pure, and return its number of nodes."""
    n = len(y)
    tries = max(1, int(np.sqrt(len(pool))))
    words = np.zeros((levels + WORD_BITS - 1) // WORD_BITS, np.uint64)  # a bit for each rank
    buckets_per_rank = 1 if classes == 2 else classes
    buckets = np.zeros(levels * buckets_per_rank, np.int64)
    counts = np.empty(classes, np.int64)
    left = np.empty(classes, np.int64)
    packed = weight + ((weight * y) << HALF_BITS)
    screened = classes == 2 and n <= LARGEST_BYTE
    screened_rows = n if screened else 0
    block = np.zeros((screened_rows + MEMBERS_PER_PASS, 2, LANES), np.uint8)
    draws = np.empty((tries, 2), np.uint64)
    rough = np.zeros(tries + LANES, np.float32)
    _set_rows(nodes, 0, 0, len(rows))
    size = 1
    node = -1
    while node + 1 < size:
        node += 1
        start = nodes[node, START]
        end = nodes[node, END]
        members = rows[start:end]
        counts[:] = 0
        for row in members:
            counts[y[row]] += weight[row]
        total = counts.sum()
        if counts.max() == total:
            _make_leaf(nodes, node, counts, state)
            continue
        perfect = (counts[1] if classes == 2 else total) - 1e-9
        roughly_best = -1.0
        drawn = 0
        if screened and len(members) > FEW_ROWS:
            roughly_best, drawn = _screen(
                ranks, members, packed, total, counts[1], pool, state, block, draws, rough
            )
        best = -1.0
        feature = LEAF
        rank = Unsigned(0)
        for attempt in range(tries):
            if attempt >= drawn:
                _draw(pool, attempt, state)
            if rough[attempt] < roughly_best - ROUGH_ERROR:
                continue
            j = Unsigned(pool[attempt])
            if classes == 2:
                score, at = _scan_two(ranks, j, members, packed, total, counts[1], words, buckets, reciprocal)
            else:
                score, at = _scan_many(ranks, j, members, y, weight, counts, left, words, buckets, reciprocal)
            if score > best:
                best = score
                feature = pool[attempt]
                rank = at
                if best > perfect:
                    _undo(draws, attempt + 1, drawn, pool, state)
                    break
        if feature == LEAF:
            _make_leaf(nodes, node, counts, state)
            continue
        on_left, threshold[node] = _partition(members, columns, ranks, feature, rank)
        nodes[node, FEATURE] = feature
        nodes[node, CHILD] = size
        _set_rows(nodes, size, start, start + on_left)
        _set_rows(nodes, size + 1, start + on_left, end)
        size += 2
    return size


@inlined
def _draw(pool: Ints, place: int, state: Ints) -> int:
    """Move a random one of the features from `place` on to that place, and return where it was."""
    pick = Unsigned(place + _below(state, len(pool) - place))
    pool[Unsigned(place)], pool[pick] = pool[pick], pool[Unsigned(place)]
    return np.int64(pick)  # type: ignore[return-value]


@inlined
def _undo(draws: Ints, start: int, end: int, pool: Ints, state: Ints) -> None:
    """Take back the draws that screening made in vain, so that the forest is the same as without it."""
    for place in range(end - 1, start - 1, -1):
        pick = draws[place, PICK]
        pool[Unsigned(place)], pool[pick] = pool[pick], pool[Unsigned(place)]
        state[0] = draws[place, STATE_BEFORE]


@inlined
def _below(state: Ints, bound: int) -> int:
    """A random integer under `bound`, from the upper half of the generator's state."""
    state[0] = state[0] * Unsigned(MULTIPLIER) + Unsigned(INCREMENT)
    upper_half = state[0] >> Unsigned(HALF_BITS)
    return np.int64((upper_half * Unsigned(bound)) >> Unsigned(HALF_BITS))  # type: ignore[return-value]


@kernel
def _screen(
    ranks: Ints,
    members: Ints,
    packed: Ints,
    total: int,
    ones: int,
    pool: Ints,
    state: Ints,
    block: Ints,
    draws: Ints,
    rough: Floats,
) -> tuple[float, int]:
    """Draw features and score them roughly, up to a perfect one. Gives the best score, and their number."""
    zeros = 0  # the members of class 0, which go to the front
    for i in range(len(members)):
        members[i], members[zeros] = members[zeros], members[i]
        zeros += packed[members[zeros]] <= LARGEST_BYTE
    for i in range(len(members)):
        weight = packed[members[i]]
        for lane in range(LANES):
            block[i, WEIGHT, lane] = weight
    drawn = 0
    top = 0.0
    while drawn < len(draws) and top < ones - ROUGH_ERROR:
        lanes = min(LANES, len(draws) - drawn)
        for place in range(drawn, drawn + lanes):
            draws[place, STATE_BEFORE] = state[0]
            draws[place, PICK] = _draw(pool, place, state)
        for lane in range(lanes):
            j = Unsigned(pool[drawn + lane])
            for i in range(len(members)):
                block[i, RANK, lane] = ranks[j, members[i]]
        _rough_scores(block, zeros, len(members), total, ones, rough[drawn:])
        for lane in range(lanes):
            top = max(top, rough[drawn + lane])
        drawn += lanes
    return top, drawn


@inlined
def _scan_two(
    ranks: Ints,
    j: Any,
    members: Ints,
    packed: Ints,
    total: int,
    ones: int,
    words: Ints,
    buckets: Ints,
    reciprocal: Floats,
) -> tuple[float, Any]:
    """A feature's best Gini score for two classes, and the last rank on its left.

    The score adds, for each side, the square of its weight in class 1 over its whole weight. `ones` is the
    node's weight in class 1. `words` and `buckets` come empty, and are left so.
    """
    for i in range(len(members)):
        rank = Unsigned(ranks[j, members[i]])
        buckets[rank] += packed[members[i]]
        words[rank // Unsigned(WORD_BITS)] |= Unsigned(1) << (rank % Unsigned(WORD_BITS))
    best = -1.0
    at = Unsigned(0)
    running = 0
    for w in range(len(words)):
        word = words[w]
        words[w] = 0
        while word:
            rank = Unsigned(w * WORD_BITS) + _lowest_bit(word)
            word &= word - Unsigned(1)  # clears that bit
            running += buckets[rank]
            buckets[rank] = 0
            size = running & LOW_HALF
            if size == total:
                break
            ones_left = running >> HALF_BITS
            ones_right = ones - ones_left
            score = (
                ones_left**2 * reciprocal[Unsigned(size)] + ones_right**2 * reciprocal[Unsigned(total - size)]
            )
            at = rank if score > best else at
            best = max(best, score)
    return best, at


@inlined
def _scan_many(
    ranks: Ints,
    j: Any,
    members: Ints,
    y: Ints,
    weight: Ints,
    counts: Ints,
    left: Ints,
    words: Ints,
    buckets: Ints,
    reciprocal: Floats,
) -> tuple[float, Any]:
    """The best cut, found as in `_scan_two` but with a bucket for each rank and class."""
    classes = len(counts)
    total = 0
    for i in range(len(members)):
        row = members[i]
        rank = Unsigned(ranks[j, row])
        total += weight[row]
        buckets[rank * Unsigned(classes) + Unsigned(y[row])] += weight[row]
        words[rank // Unsigned(WORD_BITS)] |= Unsigned(1) << (rank % Unsigned(WORD_BITS))
    for c in range(classes):
        left[c] = 0
    best = -1.0
    at = Unsigned(0)
    for w in range(len(words)):
        word = words[w]
        words[w] = 0
        while word:
            rank = Unsigned(w * WORD_BITS) + _lowest_bit(word)
            word &= word - Unsigned(1)
            size = on_left = on_right = 0
            for c in range(classes):
                cell = rank * Unsigned(classes) + Unsigned(c)
                left[c] += buckets[cell]
                buckets[cell] = 0
                size += left[c]
                on_left += left[c] ** 2
                on_right += (counts[c] - left[c]) ** 2
            score = on_left * reciprocal[Unsigned(size)] + on_right * reciprocal[Unsigned(total - size)]
            if size < total and score > best:
                best = score
                at = rank
    return best, at


@inlined
def _partition(members: Ints, columns: Floats, ranks: Ints, feature: int, rank: Any) -> tuple[int, float]:
    """Move the rows up to `rank` to the front; return their number and the midpoint of the gap."""
    on_left = 0
    low = -np.inf
    high = np.inf
    for i in range(len(members)):
        row = members[i]
        if ranks[feature, row] <= rank:
            members[i] = members[on_left]
            members[on_left] = row
            on_left += 1
            low = max(low, columns[feature, row])
        else:
            high = min(high, columns[feature, row])
    return on_left, (low + high) / 2


@inlined
def _make_leaf(nodes: Ints, node: int, counts: Ints, state: Ints) -> None:
    """Make the node a leaf that predicts the commonest class, drawn at random from any that tie."""
    nodes[node, FEATURE] = LEAF
    most = counts.max()
    tied = 0
    for c in range(len(counts)):
        if counts[c] == most:
            tied += 1
            if tied == 1 or _below(state, tied) == 0:
                nodes[node, CHILD] = c


# The rest is written in LLVM's instructions, which numba compiles for any processor. A numba "intrinsic" is
# a function of its arguments' types. It returns a signature, and a function that writes the instructions
# while the caller is being compiled. So a line like `builder.add(a, b)` adds nothing: it writes an addition.

_INDEX = ir.IntType(64)
_BYTES = ir.VectorType(ir.IntType(8), LANES)
_REALS = ir.VectorType(ir.FloatType(), LANES)


def _count_trailing_zeros(_typing: Any, word: Any) -> Any:
    """The position of a word's lowest set bit. It is one instruction, which numba does not offer."""

    def write(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return word(word), write


def _score_lanes(_typing: Any, block: Any, zeros: Any, count: Any, total: Any, ones: Any, scores: Any) -> Any:
    """Put the best score of `_scan_two` for each of LANES features into `scores`, in float32.

    `block` holds `count` members, of which the first `zeros` are in class 0. The best split lies beside a
    member of each class, so only those of the `fewer` class give thresholds. In NumPy this would be:

        for threshold in [*block[fewer, RANK], *block[fewer, RANK] - 1]:
            on_left = (block[:count, RANK] <= threshold) * block[:count, WEIGHT]
            size = on_left.sum(axis=0)
            ones_left = on_left[zeros:].sum(axis=0)
            scores = np.fmax(scores, ones_left**2 / size + (ones - ones_left) ** 2 / (total - size))

    Given that loop, numba keeps the sums in memory; written out, they stay in vector registers.
    """
    return types.void(block, types.int64, types.int64, types.int64, types.int64, scores), _write_scoring


def _write_scoring(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    block, zeros, count, total, ones, scores = arguments
    block = _as_vectors(context, builder, signature.args[0], block, _BYTES)
    scores = _as_vectors(context, builder, signature.args[-1], scores, _REALS)
    total = _in_every_lane(builder, total)
    ones = _in_every_lane(builder, ones)
    best = cgutils.alloca_once_value(builder, _REALS(None))  # a variable, starting at 0
    is_class_0_fewer = builder.icmp_signed("<", builder.add(zeros, zeros), count)
    start = builder.select(is_class_0_fewer, _INDEX(0), zeros)
    end = builder.select(is_class_0_fewer, zeros, count)
    # The last pass may take a stale rank from beyond `end` as a threshold. It can score no better.
    with cgutils.for_range_slice(builder, start, end, _INDEX(MEMBERS_PER_PASS)) as (first, _):
        members = [builder.add(first, _INDEX(k)) for k in range(MEMBERS_PER_PASS)]
        thresholds = [_load(builder, block, member, RANK) for member in members]
        thresholds += [builder.sub(rank, _BYTES([1] * LANES)) for rank in thresholds]
        of_class_0 = _weights_on_left(builder, block, thresholds, _INDEX(0), zeros)
        of_class_1 = _weights_on_left(builder, block, thresholds, zeros, count)
        for zeros_left, ones_left in zip(of_class_0, of_class_1, strict=True):
            score = _gini_score(builder, zeros_left, ones_left, total, ones)
            better = builder.fcmp_ordered(">", score, builder.load(best))
            builder.store(builder.select(better, score, builder.load(best)), best)
    builder.store(builder.load(best), scores, align=1)


def _weights_on_left(builder: Any, block: Any, thresholds: list[Any], start: Any, end: Any) -> list[Any]:
    """For each threshold, the weight of the members from `start` to `end` whose rank is at most that."""
    sums = [cgutils.alloca_once_value(builder, _BYTES(None)) for _ in thresholds]
    with cgutils.for_range_slice(builder, start, end, _INDEX(1)) as (member, _):
        for threshold, running in zip(thresholds, sums, strict=True):
            on_left = builder.icmp_unsigned("<=", _load(builder, block, member, RANK), threshold)
            weight = builder.select(on_left, _load(builder, block, member, WEIGHT), _BYTES(None))
            builder.store(builder.add(builder.load(running), weight), running)
    return [builder.uitofp(builder.load(running), _REALS) for running in sums]


def _gini_score(builder: Any, zeros_left: Any, ones_left: Any, total: Any, ones: Any) -> Any:
    """The two sides' terms over one denominator. If a side is empty it is NaN, which never wins."""
    size_left = builder.fadd(zeros_left, ones_left)
    size_right = builder.fsub(total, size_left)
    ones_right = builder.fsub(ones, ones_left)
    left = builder.fmul(builder.fmul(ones_left, ones_left), size_right)
    right = builder.fmul(builder.fmul(ones_right, ones_right), size_left)
    return builder.fdiv(builder.fadd(left, right), builder.fmul(size_left, size_right))


def _load(builder: Any, block: Any, member: Any, part: int) -> Any:
    """Load `block[member, part]`, a byte for each lane."""
    offset = builder.add(builder.mul(member, _INDEX(2)), _INDEX(part))
    return builder.load(builder.gep(block, [offset]), align=1)


def _as_vectors(context: Any, builder: Any, array_type: Any, array: Any, vector_type: Any) -> Any:
    """A pointer that reads a NumPy array's memory as a run of vectors."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(data, vector_type.as_pointer())


def _in_every_lane(builder: Any, integer: Any) -> Any:
    in_first_lane = builder.insert_element(_REALS(None), builder.sitofp(integer, ir.FloatType()), _INDEX(0))
    always_first_lane = ir.VectorType(ir.IntType(32), LANES)(None)
    return builder.shuffle_vector(in_first_lane, in_first_lane, always_first_lane)


_lowest_bit: Any = intrinsic(_count_trailing_zeros)
_rough_scores: Any = intrinsic(_score_lanes)
