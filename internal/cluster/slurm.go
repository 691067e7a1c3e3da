package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// commandTimeout bounds the wait for a controller that does not answer.
const commandTimeout = 2 * time.Minute

// slurm acts on the user's jobs of one name. A name, unlike an id, is known even if sbatch is interrupted,
// and squeue does not fail on it once the jobs are forgotten.
type slurm struct{ name string }

// task is a job array's id and an index in it, as Slurm writes them: 1234_5.
type task string

// submit starts one array whose tasks are the shards, in order.
func (s slurm) submit(ctx context.Context, job *Job, shards []int) ([]task, error) {
	args := append(job.options(), "--parsable", "--job-name="+s.name, "--output=/dev/null",
		fmt.Sprintf("--array=0-%d", len(shards)-1), job.arrayPath(), job.Dir)
	for _, shard := range shards {
		args = append(args, strconv.Itoa(shard))
	}
	// An sbatch cut short might queue its jobs after they have been cancelled.
	out, err := call(context.WithoutCancel(ctx), "sbatch", args...)
	if err != nil {
		return nil, err
	}
	// Some sites print a notice ahead of the id.
	out = strings.TrimSpace(out)
	id, _, _ := strings.Cut(out[strings.LastIndexByte(out, '\n')+1:], ";")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil {
		return nil, fmt.Errorf("sbatch gave no job id: %q", out)
	}
	tasks := make([]task, len(shards))
	for i := range tasks {
		tasks[i] = task(id + "_" + strconv.Itoa(i))
	}
	return tasks, nil
}

func (s slurm) queue(ctx context.Context) (map[task]status, error) {
	out, err := call(ctx, "squeue", "--me", "--name="+s.name, "--all", "--array", "--states=all", "--noheader",
		"--format=%i|%T|%P|%r")
	queue := map[task]status{}
	for line := range strings.Lines(out) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 4); len(fields) == 4 {
			queue[task(fields[0])] = status{state: fields[1], partitions: fields[2], reason: fields[3]}
		}
	}
	return queue, err
}

func (s slurm) busy(ctx context.Context) (bool, error) {
	queue, err := s.queue(ctx)
	for _, status := range queue {
		if !status.ended() {
			return true, err
		}
	}
	return false, err
}

// cancel ends the jobs, and gives them a moment to go so that the caller can clear up or start again.
func (s slurm) cancel(ctx context.Context) error {
	if err := s.scancel(ctx); err != nil {
		return fmt.Errorf("jobs may still be running; end them with scancel --name=%s: %w", s.name, err)
	}
	ctx, stop := context.WithTimeout(ctx, 10*time.Second)
	defer stop()
	for pause := firstPause; sleep(ctx, pause) == nil; pause *= 2 {
		if busy, err := s.busy(ctx); err == nil && !busy {
			break
		}
	}
	return nil
}

// scancel keeps trying for a while, since each signal to this process's group can end a try that has not yet left it.
func (s slurm) scancel(ctx context.Context) error {
	const patience = 3 * time.Second
	for start := time.Now(); ; time.Sleep(firstPause) {
		_, err := call(ctx, "scancel", "--me", "--name="+s.name)
		if err == nil || time.Since(start) > patience {
			return err
		}
	}
}

// arrayLimit returns the most tasks that the cluster takes in one array.
func arrayLimit(ctx context.Context) (int, error) {
	// A site that hides its configuration most likely has Slurm's default, and sbatch will say if not.
	config, _ := call(ctx, "scontrol", "show", "config")
	return parseArrayLimit(config)
}

func parseArrayLimit(config string) (int, error) {
	setting := func(pattern string, otherwise int) int {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(config); match != nil {
			otherwise, _ = strconv.Atoi(match[1])
		}
		return otherwise
	}
	limit := min(setting(`MaxArraySize\s*=\s*(\d+)`, 1001), setting(`max_array_tasks=(\d+)`, MaxShards))
	if limit == 0 {
		return 0, errors.New("this cluster does not allow job arrays: its MaxArraySize is 0")
	}
	return limit, nil
}

func call(ctx context.Context, program string, args ...string) (string, error) {
	ctx, stop := context.WithTimeout(ctx, commandTimeout)
	defer stop()
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Env = slices.DeleteFunc(os.Environ(), interferes)
	command.Stderr = &complaint
	detach(command)
	out, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s is not on the PATH: run this on a machine that can submit to Slurm", program)
	case err != nil:
		said := strings.ReplaceAll(strings.TrimSpace(complaint.String()), "\n", "; ")
		return "", fmt.Errorf("%s failed: %s", program, cmp.Or(said, err.Error()))
	}
	return string(out), nil
}

// interferes picks out a user's standing preferences that would hide jobs, spare them, or make sbatch wait.
func interferes(variable string) bool {
	prefixes := []string{"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ERROR=", "SBATCH_CLUSTERS=", "SLURM_CLUSTERS="}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
}
