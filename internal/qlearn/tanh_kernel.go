package qlearn

// tanhKernel is the arithmetic of Tanh. The methods here define it and the vector code repeats them
// bit for bit, so sums keep their brackets and each product is rounded before it is added.
type tanhKernel struct {
	theta, rows []float32
	steps       []replayStep
	// picks holds the batch's slots, rates each one's step size (0 for padding) and pushes its multiple of x.
	picks         []uint32
	rates, pushes []float32
	// upcoming holds the slots of the next batch.
	upcoming      []uint32
	lambda, limit float32
	actions       int
	moves, values [tanhLanes]float32
}

func (k *tanhKernel) evaluatePortably(row []float32, position float32) {
	pressure := k.pressure(row)
	for i, move := range k.moves[:k.actions] {
		k.values[i] = k.value(pressure, position+move)
	}
}

func (k *tanhKernel) updatePortably() {
	stride := len(k.theta)
	for i, slot := range k.picks {
		step, row := &k.steps[slot], k.rows[int(slot)*stride:]
		next := k.pressure(row[stride:])
		best := k.value(next, step.reached)
		for _, move := range k.moves[1:k.actions] {
			if value := k.value(next, step.reached+move); value > best {
				best = value
			}
		}
		h := tanh32(step.chosen * k.pressure(row))
		surprise := (step.reward + float32(step.discount*best)) - (h - k.penalty(step.chosen))
		k.pushes[i] = surprise * ((1 - float32(h*h)) * (step.chosen * k.rates[i]))
	}
	for first := 0; first < len(k.picks); first += tanhLanes {
		picks, pushes := k.picks[first:][:tanhLanes], k.pushes[first:][:tanhLanes]
		for j := range k.theta {
			var terms [tanhLanes]float32
			for i := range terms {
				terms[i] = float32(pushes[i] * k.rows[int(picks[i])*stride+j])
			}
			k.theta[j] += sumLanes(&terms)
		}
	}
}

// pressure returns theta.x.
func (k *tanhKernel) pressure(row []float32) float32 {
	var sums [tanhLanes]float32
	for first := 0; first < len(k.theta); first += tanhLanes {
		theta, x := k.theta[first:][:tanhLanes], row[first:][:tanhLanes]
		for i := range sums {
			sums[i] += float32(theta[i] * x[i])
		}
	}
	return sumLanes(&sums)
}

func (k *tanhKernel) value(pressure, position float32) float32 {
	position = clamp32(position, k.limit)
	return tanh32(position*pressure) - k.penalty(position)
}

func (k *tanhKernel) penalty(position float32) float32 {
	return float32(k.lambda * max(position, -position))
}

func sumLanes(v *[tanhLanes]float32) float32 {
	return ((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]))
}

func clamp32(x, limit float32) float32 {
	if x > limit {
		return limit
	}
	if x < -limit {
		return -limit
	}
	return x
}

// tanh32 is Lambert's continued fraction cut after nine terms. It is within 1e-5 of tanh.
func tanh32(x float32) float32 {
	x = clamp32(x, 6.25)
	y := float32(x * x)
	yy := float32(y * y)
	above := (34459425 + float32(4729725*y)) + float32(yy*((135135+float32(990*y))+yy))
	below := (34459425 + float32(16216200*y)) + float32(yy*((945945+float32(13860*y))+float32(45*yy)))
	return x * above / below
}
