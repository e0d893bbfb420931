"""A learner's gradient descent on the bundled points. It has one bug."""

x = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
y = [100, 200, 300, 400, 600, 500, 700, 800, 900, 1000]
m = b = 0.0
for step in range(1, 21):
    m -= 0.01 * 2 / 10 * sum((m * x[i] + b - y[i]) * x[i] for i in range(10))
    b -= 0.01 * 2 / 10 * sum(m * x[i] + b - y[i] for i in range(10))
    print(f"step {step}: m = {m:.5f}, b = {b:.5f}")
