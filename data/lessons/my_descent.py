# Write your own gradient descent: replace each TODO, from the top, and save.
# To get hints again later, run tui-linreg --run and the name of this file.

xs = [-1, 0, 1, 2, 3]
ys = [2, 2, 5, 6, 10]
n = len(xs)

learning_rate = 0.1
m = 0.0
b = 0.0

for step in range(100):
    # Each of these is a mean, so every point adds its share: something / n.
    cost = 0.0
    m_gradient = 0.0
    b_gradient = 0.0
    for x, y in zip(xs, ys):
        error = TODO
        cost += TODO
        m_gradient += TODO
        b_gradient += TODO

    print(f"step {step}: cost = {cost:.4f}")
    m = TODO
    b = TODO

print(f"m = {m:.4f}, b = {b:.4f}")
