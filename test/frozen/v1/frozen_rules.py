def scale_gradients(grad, by):
    return grad * by, grad
