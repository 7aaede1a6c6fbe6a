"""What the backend does with Dynamo's graph, before AOTAutograd sees it.

It decides whether the graph must run eagerly, and puts CANN's fused kernels in place of the
arithmetic that models spell out.

Note [Fusing before autograd]
This works on Dynamo's graph, before AOTAutograd derives the backward pass. Each fused operator has
its own gradient, so one match serves both passes, and no pattern has to describe a gradient.

`shadow` restates the graph in a few canonical operations, and torch's pattern matcher runs on that.
`site` decides whether a match may be replaced. Each remaining module is one family of fusions.
"""
