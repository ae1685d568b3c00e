"""Known answers to lesson 5."""

from autograder.mistakes import Answers, Right, Wrong

_UNLINKED = "Your node does not record `a` and `b`, in that order, as its inputs."
_BARE_VALUE = "You return the result by itself, not inside a `Node`."
_NODES_FOR_VALUES = "You do arithmetic on the nodes themselves, not on the arrays that they hold."
_SWAPPED = "Your backward function returns the gradient for `b` first, and that for `a` second."
_NOT_UNBROADCAST = "The gradient for an input that was broadcast keeps the shape of the result."
_ONLY_B = "You undo broadcasting for `b` only, but `a` may be broadcast too."
_SLOPE_ALONE = (
    "Your backward function hands back the local slopes without the gradient that arrives."
)
_MATMUL = "grad_a, grad_b, _ = dense_backward(a.value, b.value, grad)"
_OUT_OF_ORDER = "Where a node is used by several others, your list can put it after one of them."
_TOO_EARLY = "You pass a shared node's gradient on before all of its users have added to it."
_SHARED_ARRAY = (
    "You add in place to an array that a backward function handed back, "
    "and so change the gradient of another node that holds the same array."
)

_PASS_IN_DISCOVERY_ORDER = """
gradients, pending = {{output: np.ones(())}}, [output]
while pending:
    node = pending.pop({end})
    for source, share in zip(node.inputs, node.backward(gradients[node])):
        if source not in gradients:
            pending.append(source)
        gradients[source] = gradients.get(source, 0) + share
return gradients
"""

ANSWERS: Answers = {
    "matmul_nodes": [
        Wrong("inputs-not-recorded", _UNLINKED, {"(a, b)": "(a.value, b.value)"}),
        Wrong("not-a-node", _BARE_VALUE, "return a.value @ b.value"),
        Wrong("nodes-for-values", _NODES_FOR_VALUES, {"a.value @ b.value": "a @ b"}),
        Wrong(
            "entrywise-product",
            "Your node's value is the product entry by entry, not the matrix product.",
            {"a.value @ b.value": "a.value * b.value"},
        ),
        Wrong("gradients-swapped", _SWAPPED, {"return grad_a, grad_b": "return grad_b, grad_a"}),
        Wrong(
            "not-two-gradients",
            "Your node's backward function does not return one gradient for each input.",
            {"return grad_a, grad_b": "return grad_a, grad_b, _"},
        ),
        Wrong(
            "not-transposed",
            "Your gradients go through `a` and `b` in the forward direction, without a transpose.",
            {_MATMUL: "grad_a, grad_b = grad @ b.value, a.value @ grad"},
        ),
        Wrong(
            "gradient-transposed",
            "Your gradient for `b` is (m, k); it must be shaped like `b`.",
            {"return grad_a, grad_b": "return grad_a, grad_b.T"},
        ),
        Wrong(
            "incoming-gradient-ignored",
            _SLOPE_ALONE,
            {"b.value, grad)": "b.value, np.ones_like(grad))"},
        ),
        Right("""
            A, B = a.value, b.value
            return Node(A.dot(B), [a, b], lambda g: [g @ B.T, np.einsum("nk,nm->km", A, g)])
        """),
    ],
    "unbroadcast": [
        Wrong(
            "copies-averaged",
            "You average the gradients of an entry's copies; routes add up.",
            {"sum(axis=tuple": "mean(axis=tuple", "sum(axis=stretched": "mean(axis=stretched"},
        ),
        Wrong(
            "stretched-axes-ignored",
            "You deal with new axes, but not with axes that were stretched from length 1.",
            {"grad.sum(axis=stretched, keepdims=True)": "grad"},
        ),
        Wrong(
            "stretched-axes-dropped",
            "An axis of length 1 in `shape` is missing from your result.",
            {", keepdims=True": ""},
        ),
        Wrong(
            "new-axes-ignored",
            "You deal with stretched axes, but not with the new ones in front.",
            {"range(grad.ndim - len(shape))": "()"},
        ),
        Wrong(
            "one-new-axis-only",
            "You remove one new axis, but broadcasting may have added several.",
            {"grad.ndim - len(shape)": "min(1, grad.ndim - len(shape))"},
        ),
        Wrong(
            "new-axes-at-the-back",
            "You take the last axes to be the new ones, but broadcasting adds axes in front.",
            {"grad.ndim - len(shape)": "len(shape), grad.ndim"},
        ),
        Wrong(
            "one-stretched-axis-only",
            "You deal with the first stretched axis, but there may be several.",
            {"axis=stretched": "axis=stretched[:1]"},
        ),
        Right("""
            while grad.ndim > len(shape):
                grad = grad.sum(axis=0)
            for axis, length in enumerate(shape):
                if length != grad.shape[axis]:
                    grad = grad.sum(axis=axis, keepdims=True)
            return grad
        """),
        Right("""
            size = int(np.prod(shape))
            origin = np.broadcast_to(np.arange(size).reshape(shape), grad.shape)
            return np.bincount(origin.ravel(), grad.ravel(), size).reshape(shape)
        """),
    ],
    "add_nodes": [
        Wrong("inputs-not-recorded", _UNLINKED, {"(a, b)": "(a.value, b.value)"}),
        Wrong("not-a-node", _BARE_VALUE, "return a.value + b.value"),
        Wrong("nodes-for-values", _NODES_FOR_VALUES, {"a.value + b.value": "a + b"}),
        Wrong(
            "slopes-of-a-product",
            "You multiply each gradient by the other input's value, as for a product.",
            {"(grad, a.": "(grad * b.value, a.", "(grad, b.": "(grad * a.value, b."},
        ),
        Wrong(
            "broadcast-not-undone",
            _NOT_UNBROADCAST,
            "return Node(a.value + b.value, (a, b), lambda grad: (grad, grad))",
        ),
        Wrong("only-b-unbroadcast", _ONLY_B, {"unbroadcast(grad, a.value.shape)": "grad"}),
        Wrong(
            "incoming-gradient-ignored",
            _SLOPE_ALONE,
            {"        return": "        grad = np.ones_like(grad)\n        return"},
        ),
        Wrong(
            "gradient-split",
            "You give each input half of the gradient, but each moves the sum at the full rate.",
            {"        return": "        grad = grad / 2\n        return"},
        ),
        Wrong(
            "gradients-swapped",
            _SWAPPED,
            {"a.value.shape), unbroadcast(grad, b": "b.value.shape), unbroadcast(grad, a"},
        ),
        Right("""
            def backward(g):
                return [unbroadcast(g.copy(), np.shape(each.value)) for each in (a, b)]
            return Node(np.add(b.value, a.value), inputs=[a, b], backward=backward, name="plus")
        """),
    ],
    "multiply_nodes": [
        Wrong("inputs-not-recorded", _UNLINKED, {"(a, b)": "(a.value, b.value)"}),
        Wrong("not-a-node", _BARE_VALUE, "return a.value * b.value"),
        Wrong("nodes-for-values", _NODES_FOR_VALUES, {"a.value * b.value": "a * b"}),
        Wrong(
            "own-value-for-slope",
            "You take each factor's own value as its slope.",
            {"b.value, a.value.shape": "a.value, a.value.shape", "a.value, b.": "b.value, b."},
        ),
        Wrong(
            "broadcast-not-undone",
            _NOT_UNBROADCAST,
            {"return grad_a, grad_b": "return grad * b.value, grad * a.value"},
        ),
        Wrong("only-b-unbroadcast", _ONLY_B, {"return grad_a": "return grad * b.value"}),
        Wrong(
            "summed-before-multiplying",
            "You undo broadcasting before applying the slope, but each copy has its own slope.",
            {
                "(grad * b.value, a.value.shape)": "(grad, a.value.shape) * b.value",
                "(grad * a.value, b.value.shape)": "(grad, b.value.shape) * a.value",
            },
        ),
        Wrong(
            "incoming-gradient-ignored",
            _SLOPE_ALONE,
            {"        grad_a =": "        grad = np.ones_like(grad)\n        grad_a ="},
        ),
        Wrong(
            "slopes-left-out",
            "You hand the gradient back as a sum would, without the product's local slopes.",
            {"grad * b.value": "grad", "grad * a.value": "grad"},
        ),
        Wrong("gradients-swapped", _SWAPPED, {"return grad_a, grad_b": "return grad_b, grad_a"}),
        Right("""
            def backward(g):
                return tuple(unbroadcast(y.value * g, x.value.shape) for x, y in [(a, b), (b, a)])
            return Node(np.multiply(a.value, b.value), (a, b), backward)
        """),
    ],
    "topological_order": [
        Wrong(
            "output-first",
            "Your list runs from the output to the leaves, the wrong way round.",
            {"return order": "return order[::-1]"},
        ),
        Wrong(
            "output-first",
            "You list a node before its inputs, not after them.",
            {
                "            order.append(node)\n": "",
                "seen.add(node)": "seen.add(node)\n            order.append(node)",
            },
        ),
        Wrong(
            "shared-node-late",
            _OUT_OF_ORDER,
            {
                "            order.append(node)\n": "",
                "seen.add(node)": "seen.add(node)\n            order.insert(0, node)",
            },
        ),
        *(
            Wrong(
                "shared-node-late",
                _OUT_OF_ORDER,
                f"""
                order, seen, pending = [], {{output}}, [output]
                while pending:
                    order.append(pending.pop({end}))
                    for source in order[-1].inputs:
                        if source not in seen:
                            seen.add(source)
                            pending.append(source)
                return order[::-1]
                """,
            )
            for end in (0, -1)
        ),
        Wrong(
            "shared-node-repeated",
            "A node that is used several times is in your list several times.",
            {"            seen.add(node)\n": ""},
        ),
        Wrong(
            "every-path-followed",
            "You explore a shared node again each time that you reach it, "
            "so the work grows with the number of paths.",
            {
                "            seen.add(node)\n": "",
                "return order": "return list(dict.fromkeys(order))",
            },
        ),
        Wrong(
            "leaves-left-out",
            "Your list leaves out the nodes that have no inputs.",
            {"if node not in seen": "if node.inputs and node not in seen"},
        ),
        Wrong(
            "output-left-out",
            "Your list lacks `output` itself.",
            {"return order": "return order[:-1]"},
        ),
        Wrong(
            "visits-remembered",
            "Your function remembers nodes from one call to the next, so a second call goes wrong.",
            {"[], set()": '[], vars(output).setdefault("seen", set())'},
        ),
        Right({"in node.inputs": "in reversed(node.inputs)"}),
        Right("""
            nodes = [output]
            for node in nodes:
                nodes += [each for each in dict.fromkeys(node.inputs) if each not in nodes]
            order = []
            while nodes:
                unused = next(n for n in nodes if not any(n in user.inputs for user in nodes))
                nodes.remove(unused)
                order.insert(0, unused)
            return order
        """),
        Right("""
            height = {}
            def measure(node):
                if node not in height:
                    height[node] = 1 + max(map(measure, node.inputs), default=0)
                return height[node]
            measure(output)
            return sorted(height, key=height.get)
        """),
    ],
    "reverse_mode": [
        Wrong(
            "gradient-overwritten",
            "A node that is used several times keeps the gradient from one use only.",
            {"gradients[source] + share": "share"},
        ),
        Wrong(
            "gradient-overwritten",
            "A node that is used several times keeps the gradient from one use only.",
            {
                "{node: np.zeros(node.value.shape) for node in order}": "{}",
                "[source] = gradients[source] + share": ".setdefault(source, share)",
            },
        ),
        Wrong(
            "walked-forwards",
            "You visit the nodes from the leaves onwards, before any gradient has reached them.",
            {"reversed(order)": "order"},
        ),
        Wrong(
            "gradient-not-there-yet",
            "You look up a node's gradient before anything has been stored for it.",
            {"{node: np.zeros(node.value.shape) for node in order}": "{}"},
        ),
        Wrong(
            "totals-start-at-one",
            "Every node's total starts at 1, but only the output has a gradient to begin with.",
            {"np.zeros": "np.ones"},
        ),
        Wrong(
            "gradient-applied-twice",
            "You multiply each share by the node's gradient, which `backward` has done already.",
            {"+ share": "+ share * gradients[node]"},
        ),
        *(
            Wrong("passed-on-too-early", _TOO_EARLY, _PASS_IN_DISCOVERY_ORDER.format(end=end))
            for end in (0, -1)
        ),
        Wrong(
            "output-gradient-zero",
            "The output's own gradient is 0, so there is nothing to pass back.",
            {"np.ones(())": "np.zeros(())"},
        ),
        Wrong(
            "value-for-gradient",
            "You start from the value of C, not from its derivative with respect to itself.",
            {"np.ones(())": "output.value"},
        ),
        Wrong(
            "backward-called-again",
            "You call the backward function of some node more than once.",
            """
            gradients = {}
            def send(node, grad):
                gradients[node] = gradients.get(node, 0) + grad
                for source, share in zip(node.inputs, node.backward(grad)):
                    send(source, share)
            send(output, np.ones(()))
            return gradients
            """,
        ),
        Wrong(
            "shared-array-changed",
            _SHARED_ARRAY,
            """
            gradients = {output: np.ones(())}
            for node in reversed(topological_order(output)):
                for source, share in zip(node.inputs, node.backward(gradients[node])):
                    if source in gradients:
                        gradients[source] += share
                    else:
                        gradients[source] = share
            return gradients
            """,
        ),
        Wrong(
            "gradients-not-reset",
            "Your first call leaves something behind that changes the result of a second.",
            {
                "gradients[output]": 'gradients = vars(output).setdefault("kept", gradients)\n'
                "    gradients[output]"
            },
        ),
        Right("""
            from collections import defaultdict
            gradients = defaultdict(float, {output: 1.0})
            for node in topological_order(output)[::-1]:
                if node.inputs:
                    for source, share in zip(node.inputs, node.backward(gradients[node])):
                        gradients[source] += share
            return gradients
        """),
        Right("""
            order = topological_order(output)
            for node in order:
                node.grad = np.zeros_like(node.value)
            output.grad += 1
            for node in order[::-1]:
                for i, share in enumerate(node.backward(node.grad)):
                    node.inputs[i].grad += share
            return {node: node.grad for node in order}
        """),
    ],
    "value_and_gradients": [
        Wrong(
            "unused-parameter-looked-up",
            "You look up the gradient of a parameter that `f` does not use, and it is not there.",
            {".get(leaf, np.zeros(leaf.value.shape))": "[leaf]"},
        ),
        Wrong(
            "arrays-for-nodes",
            "You give `f` plain arrays, but it needs nodes to record its graph.",
            {"f(leaves)": "f(parameters)"},
        ),
        Wrong(
            "unused-parameter-left-out",
            "Your list skips a parameter that `f` does not use, though it too has a gradient.",
            {"for leaf in leaves]": "for leaf in leaves if leaf in gradients]"},
        ),
        *(
            Wrong(
                "unused-parameter-misshapen",
                "A parameter that `f` does not use gets something not shaped like that parameter.",
                {"np.zeros(leaf.value.shape)": default},
            )
            for default in ("0.0", "None")
        ),
        Wrong(
            "leaves-made-twice",
            "All your gradients are zero, as when the nodes that you look up are not the very "
            "nodes that `f` was given.",
            {"f(leaves)": "f([Node(parameter) for parameter in parameters])"},
        ),
        Wrong(
            "node-for-number",
            "For C you return an object, such as its node, and not the number itself.",
            {"float(output.value)": "output"},
        ),
        Wrong(
            "gradient-for-value",
            "You return the gradient of C with respect to itself, 1, in place of its value.",
            {"float(output.value)": "gradients[output]"},
        ),
        Wrong(
            "graph-leaves-for-parameters",
            "You return gradients for the leaves of the graph, which are not just the parameters.",
            {"for leaf in leaves]": "for leaf in gradients if not leaf.inputs]"},
        ),
        Right("""
            nodes = list(map(Node, parameters))
            C = f(nodes)
            found = reverse_mode(C)
            return C.value, tuple(found[n] if n in found else 0 * n.value for n in nodes)
        """),
    ],
}
