package engine

// work is the life of a worker.
func (r *run) work() {
	w := r.takeWorker()
	defer r.dismiss(w)
	for {
		j := r.takeJob()
		if j == nil {
			return
		}
		if !r.claim(j) {
			r.free <- j
			return
		}
		r.prepare(j, w)
		r.handIn(j, w)
	}
}

// takeJob waits for a job to be free. It returns nil if the run ends first.
func (r *run) takeJob() *job {
	select {
	case <-r.ctx.Done():
		return nil
	case j := <-r.free:
		if j != nil {
			return j
		}
	}
	if j, ok := r.program.jobs.Get().(*job); ok {
		return j
	}
	return new(job)
}

// claim fills j with the next block, and reports whether there is one.
func (r *run) claim(j *job) bool {
	small, ok := r.claimInOrder(j)
	if small != nil { // opened and read while other workers do the same with the next files
		small.next(r.readCtx, j, nil)
	}
	return ok
}

// claimInOrder gives j its ticket. It also fills it, unless it returns a small input to fill it from.
func (r *run) claimInOrder(j *job) (small *source, ok bool) {
	r.reading.Lock()
	defer r.reading.Unlock()
	if r.ctx.Err() != nil {
		return nil, false
	}
	s := r.nextSource()
	if s == nil && r.flushed.Load() {
		return nil, false
	}
	j.ticket = r.tickets
	r.tickets++
	j.alone = s != nil && r.program.isSmall(s.Input) && s != r.current
	r.current = nil
	switch {
	case s == nil:
		j.reset(nil)
	case j.alone:
		small = s
	default:
		s.next(r.readCtx, j, r.idle)
		r.current = j.goesOn
	}
	if r.current != nil && !j.flush || r.begun < len(r.inputs) {
		r.addWorker()
	}
	return small, true
}

// nextSource returns the input to read from, or nil if all have been read.
func (r *run) nextSource() *source {
	if r.current != nil {
		if !r.current.committed.failed.Load() && !r.hasEnded(0) {
			return r.current
		}
		r.current.close()
		r.current = nil
	}
	if r.begun == len(r.inputs) || r.hasEnded(0) {
		return nil
	}
	r.begun++
	r.decompressNext()
	return r.takeSource(r.begun - 1)
}

func (r *run) takeSource(index int) *source {
	if s := r.openedEarly[index]; s != nil {
		delete(r.openedEarly, index)
		return s
	}
	return &source{Input: r.inputs[index], program: r.program}
}

func (r *run) addWorker() {
	if r.workers.Load() < int64(r.program.options.Jobs) {
		r.workers.Add(1)
		r.running.Go(r.work)
	}
}

// prepare does as much of a job as can be done before its turn to be committed.
func (r *run) prepare(j *job, w *worker) {
	w.job = j
	w.commits = false
	switch {
	case j.source == nil:
		r.flush(j, w)
	case !j.hasBlock() || !j.aligned:
	case r.checking == nil:
		w.quota = 0 // if it passes the limit, it is converted again
		w.convert(&j.block, &j.result)
		if !w.overflowed {
			j.progress = guessed
		}
	case r.isWorthStaging(j):
		r.stage(j, w)
	}
}

// handIn commits j and all that are ready behind it if it is j's turn, and otherwise leaves it for who has the turn.
func (r *run) handIn(j *job, w *worker) {
	r.handing.Lock()
	defer r.handing.Unlock()
	r.ready[j.ticket%len(r.ready)] = j
	if r.committing {
		return
	}
	r.committing = true
	for due := r.takeDue(); due != nil; due = r.takeDue() {
		r.handing.Unlock()
		r.commit(due, w)
		r.free <- due
		r.handing.Lock()
	}
	r.committing = false
	r.committed.Broadcast()
}

// awaitTurn returns when all jobs before j have been committed. No other will be until j is handed in.
func (r *run) awaitTurn(j *job) {
	r.handing.Lock()
	defer r.handing.Unlock()
	for r.committing || r.turn != j.ticket {
		r.committed.Wait()
	}
}

// takeDue returns the job whose turn it is, if that has been handed in.
func (r *run) takeDue() *job {
	slot := r.turn % len(r.ready)
	j := r.ready[slot]
	if j != nil {
		r.ready[slot] = nil
		r.turn++
	}
	return j
}
