"""Out-of-bag permutation importance of a random forest (Breiman 2001), with ranger's defaults.

Values are replaced by ranks once. A node then sets one bit for each rank that it holds and walks the
set bits, so nothing is sorted while trees grow. With two classes and few samples, vector instructions
first score every threshold of every candidate roughly, and only the best candidates are walked.
A small tree classifies its out-of-bag rows a word at a time, and a large one sends them down one by one.

The file runs from the forest down to a tree, a node and a feature, and ends with the vector code. These
call one another, so numba's cache needs them in one file.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from fslib.arrays import Floats, Ints, Mask
from fslib.kernels import Unsigned, borrowing, inlined, kernel

# The columns of `nodes`. CHILD is the left child, which the right one follows; in a leaf it is the class.
# The ranks up to THRESHOLD go left. NEXT is the least rank of the in-bag rows that go right.
FEATURE, THRESHOLD, NEXT, CHILD, START, END = range(6)
LEAF = -1  # stands in for the feature of a node that is not split

# A row's weight is the number of times that it was drawn. With two classes it is packed into the low half
# of an integer, and its weight in class 1 into the high half, so that one addition serves both.
HALF_BITS = 32
LOW_HALF = 2**HALF_BITS - 1
WORD_BITS = 64

FEW_NODES = 128  # A tree of up to this many is quicker to try on whole words of rows at once.

LARGEST_BYTE = 255  # screening keeps ranks and weights in bytes, so it needs at most this many samples
LANES = 16  # features that are screened side by side
MEMBERS_PER_PASS = 4  # each gives two thresholds
VECTOR = LANES * MEMBERS_PER_PASS  # the bytes that one instruction works on
RANK, WEIGHT = range(2)  # the first axis of `block`, the screening's 2 × samples × LANES bytes
PICK, STATE_BEFORE = range(2)  # the columns of `draws`, which has a row for each feature that is screened
FEW_ROWS = 4  # are soon split perfectly, which ends the search, so screening would not pay
ROUGH_ERROR = 1e-3  # more than float32 can be wrong by in a score of at most LARGEST_BYTE

# Knuth's constants for a 64-bit linear congruential generator.
MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407


class _Scan(NamedTuple):
    """What scanning a feature works with. `words` and `buckets` are empty between scans."""

    packed: Ints  # each row's weights
    words: Ints  # a bit for each rank
    buckets: Ints  # the weights at each rank
    counts: Ints  # each class's weight in the node
    left: Ints  # and to the left of a threshold
    reciprocal: Floats


@kernel
def to_ranks(columns: Floats, order: Ints, ranks: Ints) -> None:
    """Write each value's rank within its row, equal values sharing one. A row becomes each rank's value."""
    for j in range(len(columns)):
        ordered = columns[j][order[j]]
        rank = 0
        for i in range(len(ordered)):
            rank += i and ordered[i] > ordered[i - 1]
            ranks[j, order[j, i]] = rank
            columns[j, rank] = ordered[i]


@kernel
def importance(
    values: Floats, ranks: Ints, levels: int, pool: Ints, y: Ints, trees: int, seed: int
) -> Floats:
    """The mean over trees of the out-of-bag error that shuffling each feature adds.

    `values` has the value of each rank. Every rank is below `levels`, and their rows are padded to whole
    vectors. Only the features in `pool` are used, and it is left shuffled.
    """
    d, n = values.shape
    classes = y.max() + 1
    tries = max(1, int(np.sqrt(len(pool))))
    state = np.full(1, seed, np.uint64)
    result = np.zeros(d)
    weight = np.empty(n, np.int64)
    in_bag = np.empty(n, np.uint32)
    out_of_bag = np.empty(n, np.uint32)
    nodes = np.empty((2 * n, 6), np.int64)
    scan = _Scan(
        packed=np.empty(n, np.int64),
        words=np.zeros(-(-levels // WORD_BITS), np.uint64),
        buckets=np.zeros(levels * (1 if classes == 2 else classes), np.int64),
        counts=np.empty(classes, np.int64),
        left=np.empty(classes, np.int64),
        reciprocal=1 / np.maximum(np.arange(n + 1), 1),
    )
    block = np.zeros((2, ranks.shape[1] if classes == 2 and n <= LARGEST_BYTE else 0, LANES), np.uint8)
    draws = np.empty((tries, 2), np.uint64)
    rough = np.zeros(tries + LANES, np.float32)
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
        tree = nodes[: _grow(ranks, y, weight, in_bag[:drawn], pool, state, nodes, scan, block, draws, rough)]
        splits = _centre_thresholds(values, tree)
        if left_out and len(tree) <= FEW_NODES:
            _add_errors_by_words(ranks, y, classes, tree, splits, out_of_bag[:left_out], state, result)
        elif left_out:
            _add_errors(ranks, y, tree, out_of_bag[:left_out], state, result)
    return result / trees


@inlined
def _centre_thresholds(values: Floats, nodes: Ints) -> Ints:
    """Raise each threshold to the last rank up to the middle of its gap. Gives the nodes that are split."""
    splits = np.empty(len(nodes) // 2 + 1, np.uint32)
    count = 0
    for node in range(len(nodes)):
        splits[count] = node
        count += nodes[node, FEATURE] != LEAF
    middles = np.empty(count)
    for k in range(count):  # In a loop of their own, these slow reads overlap.
        j = nodes[splits[k], FEATURE]
        middles[k] = (values[j, nodes[splits[k], THRESHOLD]] + values[j, nodes[splits[k], NEXT]]) / 2
    for k in range(count):
        j = Unsigned(nodes[splits[k], FEATURE])
        low = nodes[splits[k], THRESHOLD]
        span = nodes[splits[k], NEXT] + 1 - low
        while span > 1:
            half = span // 2
            low += half * (values[j, Unsigned(low + half)] <= middles[k])
            span -= half
        nodes[splits[k], THRESHOLD] = low
    return splits[:count]


@kernel
def _add_errors_by_words(
    ranks: Ints, y: Ints, classes: int, nodes: Ints, splits: Ints, rows: Ints, state: Ints, result: Floats
) -> None:
    """Do as `_add_errors` does, with a bit for each row, so that a word of rows is classified at once."""
    words = -(-len(rows) // WORD_BITS)
    of_class = np.zeros((words, classes), np.uint64)
    for i in range(len(rows)):
        of_class[i // WORD_BITS, Unsigned(y[rows[i]])] |= Unsigned(1) << Unsigned(i % WORD_BITS)
    correct = np.empty((words, len(nodes)), np.uint64)  # the rows that each node would get right
    for w in range(words):
        for node in range(len(nodes)):  # This is right for the leaves, and the rest are overwritten.
            correct[w, node] = of_class[w, min(nodes[node, CHILD], classes - 1)]
    right = np.empty((words, len(splits)), np.uint64)  # the rows that each split sends right
    waiting = np.empty(len(splits), np.int64)
    for k, node in enumerate(splits):
        waiting[k] = nodes[node, FEATURE]
        _send_right(ranks, nodes, node, rows, right, k)
    before = _count_correct(splits, right, correct)
    donors = rows.copy()
    shuffled = np.empty_like(right)
    for feature in waiting:
        if feature == LEAF:
            continue
        _shuffle(donors, state)
        for k in range(len(splits)):
            for w in range(words):
                shuffled[w, k] = right[w, k]
            if waiting[k] == feature:
                waiting[k] = LEAF
                _send_right(ranks, nodes, splits[k], donors, shuffled, k)
        result[feature] += (before - _count_correct(splits, shuffled, correct)) / len(rows)


@inlined
def _send_right(ranks: Ints, nodes: Ints, node: int, rows: Ints, right: Ints, k: int) -> None:
    """Put a bit in `right[:, k]` for each row that the node sends right."""
    feature = Unsigned(nodes[node, FEATURE])
    threshold = nodes[node, THRESHOLD]
    for w in range(len(right)):
        word = Unsigned(0)
        for i in range(min(len(rows), (w + 1) * WORD_BITS) - 1, w * WORD_BITS - 1, -1):
            word += word + Unsigned(ranks[feature, rows[Unsigned(i)]] > threshold)
        right[w, k] = word


@inlined
def _count_correct(splits: Ints, right: Ints, correct: Ints) -> int:
    """How many rows the root gets right, worked out from the leaves up. Split k's left child is 2k + 1."""
    count = 0
    for w in range(len(right)):
        for k in range(len(splits) - 1, -1, -1):
            on_left = correct[w, Unsigned(2 * k + 1)] & ~right[w, Unsigned(k)]
            on_right = correct[w, Unsigned(2 * k + 2)] & right[w, Unsigned(k)]
            correct[w, Unsigned(splits[Unsigned(k)])] = on_left | on_right
        word = correct[w, 0]
        while word:  # The compiler makes one instruction of this.
            word &= word - Unsigned(1)
            count += 1
    return count


@inlined
def _shuffle(rows: Ints, state: Ints) -> None:
    for i in range(len(rows) - 1, 0, -1):
        j = Unsigned(_below(state, i + 1))
        rows[Unsigned(i)], rows[j] = rows[j], rows[Unsigned(i)]


@kernel
def _add_errors(ranks: Ints, y: Ints, nodes: Ints, rows: Ints, state: Ints, result: Floats) -> None:
    """Shuffle each of the tree's features among the out-of-bag rows, and add the error that this causes.

    Only the rows that reach one of the feature's nodes can change, so only they are sent down again.
    """
    places, wrong = _send_down(ranks, y, nodes, rows)
    donors = rows.copy()  # whose value of the shuffled feature each row takes
    waiting = nodes[:, FEATURE].copy()
    last_shuffled = np.full(len(rows), LEAF)
    for first in range(len(nodes)):
        feature = waiting[first]
        if feature == LEAF:
            continue
        _shuffle(donors, state)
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
                    goes_right = ranks[Unsigned(nodes[at, FEATURE]), row] > nodes[at, THRESHOLD]
                    at = Unsigned(nodes[at, CHILD] + goes_right)
                added += int(nodes[at, CHILD] != y[rows[place]]) - int(wrong[place])
        result[feature] += added / len(rows)


@inlined
def _send_down(ranks: Ints, y: Ints, nodes: Ints, rows: Ints) -> tuple[Ints, Mask]:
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
                wrong[place] = child != y[rows[place]]
            else:
                places[i] = places[Unsigned(middle)]
                places[Unsigned(middle)] = place
                middle += ranks[Unsigned(feature), rows[place]] <= nodes[node, THRESHOLD]
        if feature != LEAF:
            _set_rows(nodes, child, start, middle)
            _set_rows(nodes, child + 1, middle, end)
    return places, wrong


@inlined
def _set_rows(nodes: Ints, node: int, start: int, end: int) -> None:
    nodes[node, START] = start
    nodes[node, END] = end


@borrowing
def _grow(
    ranks: Ints,
    y: Ints,
    weight: Ints,
    rows: Ints,
    pool: Ints,
    state: Ints,
    nodes: Ints,
    scan: _Scan,
    block: Ints,
    draws: Ints,
    rough: Floats,
) -> int:
    """Grow one tree until its leaves are pure, and return its number of nodes."""
    packed = scan.packed
    counts = scan.counts
    classes = len(counts)
    tries = len(draws)
    screened = block.size > 0
    for row in rows:
        own = weight[row]
        packed[row] = own + ((own * (y[row] == 1)) << HALF_BITS)
        if screened:
            for lane in range(LANES):
                block[WEIGHT, row, lane] = own
    _set_rows(nodes, 0, 0, len(rows))
    size = 1
    node = -1
    while node + 1 < size:
        node += 1
        start = nodes[node, START]
        end = nodes[node, END]
        members = rows[start:end]
        both = 0
        for i in range(len(members)):
            both += packed[members[i]]
        total = both & LOW_HALF
        if classes == 2:
            counts[1] = both >> HALF_BITS
            counts[0] = total - counts[1]
        else:
            counts[:] = 0
            for row in members:
                counts[Unsigned(y[row])] += weight[row]
        if counts[y[members[0]]] == total:
            nodes[node, FEATURE] = LEAF
            nodes[node, CHILD] = y[members[0]]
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
                score, at = _scan_two(ranks, j, members, total, scan)
            else:
                score, at = _scan_many(ranks, j, members, y, total, scan)
            if score > best:
                best = score
                feature = pool[attempt]
                rank = at
                if best > perfect:
                    _undo(draws, attempt + 1, drawn, pool, state)
                    break
        if feature == LEAF:
            nodes[node, FEATURE] = LEAF
            nodes[node, CHILD] = _commonest(counts, state)
            continue
        on_left, nodes[node, NEXT] = _partition(members, ranks, Unsigned(feature), np.int64(rank))
        nodes[node, THRESHOLD] = rank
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


@borrowing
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
    drawn = 0
    top = 0.0
    while drawn < len(draws) and top < ones - ROUGH_ERROR:
        end = min(drawn + LANES, len(draws))
        for place in range(Unsigned(drawn), Unsigned(end)):
            draws[place, STATE_BEFORE] = state[0]
            draws[place, PICK] = _draw(pool, place, state)
        _into_lanes(ranks, pool[drawn:end], block)
        top = max(top, _rough_scores(block, members, zeros, total, ones, rough[drawn:]))
        drawn = end
    return top, drawn


@inlined
def _scan_two(ranks: Ints, j: Any, members: Ints, total: int, scan: _Scan) -> tuple[float, Any]:
    """A feature's best Gini score for two classes, and the last rank on its left.

    The score adds, for each side, the square of its weight in class 1 over its whole weight.
    """
    packed, words, buckets, counts, _, reciprocal = scan
    ones = counts[1]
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
def _scan_many(ranks: Ints, j: Any, members: Ints, y: Ints, total: int, scan: _Scan) -> tuple[float, Any]:
    """The best cut, found as in `_scan_two` but with a bucket for each rank and class."""
    packed, words, buckets, counts, left, reciprocal = scan
    classes = len(counts)
    for i in range(len(members)):
        row = members[i]
        rank = Unsigned(ranks[j, row])
        buckets[rank * Unsigned(classes) + Unsigned(y[row])] += packed[row] & LOW_HALF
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
def _partition(members: Ints, ranks: Ints, j: Any, last: Any) -> tuple[Any, int]:
    """Move the rows up to the `last` rank to the front; return their number, and the others' least rank."""
    on_left = Unsigned(0)
    least = LOW_HALF
    for i in range(len(members)):
        rank = np.int64(ranks[j, members[i]])
        members[i], members[on_left] = members[on_left], members[i]
        on_left += Unsigned(rank <= last)
        least = min(least, rank if rank > last else LOW_HALF)
    return np.int64(on_left), least


@inlined
def _commonest(counts: Ints, state: Ints) -> int:
    """The commonest class, drawn at random from any that tie."""
    most = counts.max()
    tied = chosen = 0
    for c in range(len(counts)):
        if counts[c] == most:
            tied += 1
            if tied == 1 or _below(state, tied) == 0:
                chosen = c
    return chosen


# The rest is written in LLVM's instructions, which numba compiles for any processor. A numba "intrinsic" is
# a function of its arguments' types. It returns a signature, and a function that writes the instructions
# while the caller is being compiled. So a line like `builder.add(a, b)` adds nothing: it writes an addition.

_INDEX = ir.IntType(64)
_LANE_BYTES = ir.VectorType(ir.IntType(8), LANES)
_BYTES = ir.VectorType(ir.IntType(8), VECTOR)
_REALS = ir.VectorType(ir.FloatType(), LANES)


def _count_trailing_zeros(_typing: Any, word: Any) -> Any:
    """The position of a word's lowest set bit. It is one instruction, which numba does not offer."""

    def write(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return word(word), write


def _transpose(_typing: Any, ranks: Any, features: Any, block: Any) -> Any:
    """Set `block[RANK] = ranks[features].T`, with the last feature again in any spare lanes."""
    return types.void(ranks, features, block), _write_transposing


def _write_transposing(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    ranks, features, block = _arrays(context, builder, signature, arguments)
    samples = builder.extract_value(ranks.shape, 1)
    rows = [builder.mul(_item(builder, features, _INDEX(k), features.nitems), samples) for k in range(LANES)]
    interleaved = [place + side for place in range(VECTOR) for side in (0, VECTOR)]
    with cgutils.for_range_slice(builder, _INDEX(0), samples, _INDEX(VECTOR)) as (start, _):
        vectors = [
            builder.load(_at(builder, ranks, builder.add(row, start), _BYTES), align=1) for row in rows
        ]
        for _ in range(LANES.bit_length() - 1):  # So many perfect riffles of a table's cells transpose it.
            pairs = zip(vectors[: LANES // 2], vectors[LANES // 2 :], strict=True)
            halves = interleaved[:VECTOR], interleaved[VECTOR:]
            vectors = [_picked(builder, a, half, b) for a, b in pairs for half in halves]
        for k, vector in enumerate(vectors):
            offset = builder.add(builder.mul(start, _INDEX(LANES)), _INDEX(k * VECTOR))
            builder.store(vector, _at(builder, block, offset, _BYTES), align=1)


def _score_lanes(
    _typing: Any, block: Any, members: Any, zeros: Any, total: Any, ones: Any, scores: Any
) -> Any:
    """Put the best score of `_scan_two` for each lane into `scores`, in float32, and give the best of all.

    The first `zeros` of the members are in class 0. The best split lies beside a member of each class, so
    only those of the `fewer` class give thresholds. In NumPy this would be:

        for threshold in [*block[RANK, fewer], *block[RANK, fewer] - 1]:
            on_left = (block[RANK, members] <= threshold) * block[WEIGHT, members]
            size = on_left.sum(axis=0)
            ones_left = on_left[zeros:].sum(axis=0)
            scores = np.fmax(scores, ones_left**2 / size + (ones - ones_left) ** 2 / (total - size))

    Given that loop, numba keeps the sums in memory; written out, they stay in vector registers.
    """
    return types.float32(block, members, types.int64, types.int64, types.int64, scores), _write_scoring


def _write_scoring(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    block, members, scores = _arrays(context, builder, signature, arguments)
    zeros = arguments[2]
    total, ones = (_in_every_lane(builder, integer) for integer in arguments[3:5])
    best = cgutils.alloca_once_value(builder, _REALS(None))  # a variable, starting at 0
    is_class_0_fewer = builder.icmp_signed("<", builder.add(zeros, zeros), members.nitems)
    start = builder.select(is_class_0_fewer, _INDEX(0), zeros)
    end = builder.select(is_class_0_fewer, zeros, members.nitems)
    with cgutils.for_range_slice(builder, start, end, _INDEX(MEMBERS_PER_PASS)) as (first, _):
        rows = [_item(builder, members, builder.add(first, _INDEX(k)), end) for k in range(MEMBERS_PER_PASS)]
        a, b, c, d = (_lanes(builder, block, RANK, row) for row in rows)
        thresholds = _joined(builder, _joined(builder, a, b), _joined(builder, c, d))
        of_class_0 = _weights_on_left(builder, block, members, thresholds, _INDEX(0), zeros)
        of_class_1 = _weights_on_left(builder, block, members, thresholds, zeros, members.nitems)
        for zeros_left, ones_left in zip(of_class_0, of_class_1, strict=True):
            score = _gini_score(builder, zeros_left, ones_left, total, ones)
            builder.store(_greater(builder, score, builder.load(best)), best)
    top = builder.load(best)
    builder.store(top, _at(builder, scores, _INDEX(0), _REALS), align=1)
    for step in range(LANES.bit_length() - 1):
        top = _greater(builder, top, _picked(builder, top, [lane ^ 2**step for lane in range(LANES)]))
    return builder.extract_element(top, _INDEX(0))


def _weights_on_left(builder: Any, block: Any, members: Any, thresholds: Any, start: Any, end: Any) -> Any:
    """The weight of the members from `start` to `end` that lie below each threshold, and up to it."""
    sums = {sign: cgutils.alloca_once_value(builder, _BYTES(None)) for sign in ("<", "<=")}
    repeated = [*range(LANES)] * MEMBERS_PER_PASS
    with cgutils.for_range_slice(builder, start, end, _INDEX(1)) as (i, _):
        row = _item(builder, members, i)
        rank = _picked(builder, _lanes(builder, block, RANK, row), repeated)
        weight = _picked(builder, _lanes(builder, block, WEIGHT, row), repeated)
        for sign, running in sums.items():
            on_left = builder.icmp_unsigned(sign, rank, thresholds)
            before = builder.load(running)
            builder.store(builder.select(on_left, builder.add(before, weight), before), running)
    parts = [range(first, first + LANES) for first in range(0, VECTOR, LANES)]
    found = [builder.load(running) for running in sums.values()]
    return [builder.uitofp(_picked(builder, weights, part), _REALS) for weights in found for part in parts]


def _gini_score(builder: Any, zeros_left: Any, ones_left: Any, total: Any, ones: Any) -> Any:
    """The two sides' terms over one denominator. If a side is empty it is NaN, which never wins."""
    size_left = builder.fadd(zeros_left, ones_left)
    size_right = builder.fsub(total, size_left)
    ones_right = builder.fsub(ones, ones_left)
    left = builder.fmul(builder.fmul(ones_left, ones_left), size_right)
    right = builder.fmul(builder.fmul(ones_right, ones_right), size_left)
    return builder.fdiv(builder.fadd(left, right), builder.fmul(size_left, size_right))


def _greater(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _arrays(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """Those of the arguments that are arrays, each with its `data`, `shape` and `nitems`."""
    typed = zip(signature.args, arguments, strict=True)
    return [context.make_array(of)(context, builder, one) for of, one in typed if isinstance(of, types.Array)]


def _at(builder: Any, array: Any, offset: Any, vector_type: Any) -> Any:
    """A pointer that takes an array's memory from `offset` on as a vector."""
    return builder.bitcast(builder.gep(array.data, [offset]), vector_type.as_pointer())


def _item(builder: Any, array: Any, place: Any, end: Any = None) -> Any:
    """Load `array[:end][place]`, or the last of those if `place` lies beyond them."""
    if end:
        place = builder.select(builder.icmp_signed("<", place, end), place, builder.sub(end, _INDEX(1)))
    return builder.zext(builder.load(builder.gep(array.data, [place])), _INDEX)


def _lanes(builder: Any, block: Any, part: int, row: Any) -> Any:
    """Load `block[part, row]`, a byte for each lane."""
    row = builder.add(row, builder.mul(builder.extract_value(block.shape, 1), _INDEX(part)))
    return builder.load(_at(builder, block, builder.mul(row, _INDEX(LANES)), _LANE_BYTES), align=1)


def _picked(builder: Any, vector: Any, places: Any, more: Any = None) -> Any:
    """The elements at these places of a vector, or of two end to end."""
    mask = ir.VectorType(ir.IntType(32), len(places))(list(places))
    return builder.shuffle_vector(vector, more or vector, mask)


def _joined(builder: Any, a: Any, b: Any) -> Any:
    return _picked(builder, a, range(2 * a.type.count), b)


def _in_every_lane(builder: Any, integer: Any) -> Any:
    in_first_lane = builder.insert_element(_REALS(None), builder.sitofp(integer, ir.FloatType()), _INDEX(0))
    return _picked(builder, in_first_lane, [0] * LANES)


_lowest_bit: Any = intrinsic(_count_trailing_zeros)
_into_lanes: Any = intrinsic(_transpose)
_rough_scores: Any = intrinsic(_score_lanes)
