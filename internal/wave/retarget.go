package wave

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// site is the kind of a place where a lane pauses.
type site uint8

const (
	blockStart site = iota
	ballot
	permute
	barrier
)

// program is a kernel for the host.
type program struct {
	text  string
	sites []site // in the order in which a wave takes them
	stack int    // bytes a lane
}

var (
	deviceOnly = regexp.MustCompile(`,? addrspace\(\d\)| syncscope\("\w+"\)|, ![a-z][a-z.]* !\d+`)
	intrinsic  = regexp.MustCompile(`^  (?:(%\w+) = )?call (\w+) @llvm\.amdgcn\.([\w.]+)\((.*)\)$`)
	successor  = regexp.MustCompile(`label %(\w+)`)
	local      = regexp.MustCompile(`alloca \[(\d+) x`)
	respelled  = strings.NewReplacer("addrspacecast", "bitcast", "@group_memory", "%group_memory", `"=v,0"`, `"=x,0"`,
		`"s_mov_b32 $0, 0", "=s"`, `"xor $0, $0", "=r,~{flags}"`)
)

// retarget rewrites a module that package llvm has printed.
func retarget(module string) program {
	var out strings.Builder
	out.WriteString(models)
	head, rest, _ := strings.Cut(module, "\ndefine ")
	for line := range strings.Lines(head) {
		if strings.HasPrefix(line, "declare ") && !strings.Contains(line, "amdgcn") && !strings.Contains(models, line) {
			out.WriteString(line)
		}
	}
	_, body, _ := strings.Cut(rest, "{\n")
	body, _, _ = strings.Cut(body, "\n}\n")
	p := program{stack: 1<<14 + 16*strings.Count(body, "\n")}
	for _, size := range local.FindAllStringSubmatch(body, -1) {
		n, _ := strconv.Atoi(size[1])
		p.stack += n + 8
	}
	// Lanes that cannot see each other may each run to their end.
	lockstep := slices.ContainsFunc([]string{"atomic", "cmpxchg", "ballot", "bpermute", "barrier"}, func(word string) bool {
		return strings.Contains(body, word)
	})

	out.WriteString(`define void @kernel(ptr %lane, ptr %pause, ptr %args, ptr %group_memory) nounwind "target-cpu"="haswell" {` + "\n")
	for _, b := range schedule(parse(respelled.Replace(deviceOnly.ReplaceAllString(body, "")))) {
		out.WriteString(b.label + ":\n")
		started := !lockstep
		for _, line := range b.lines {
			if !started && !strings.Contains(line, " = phi ") {
				out.WriteString("  " + p.pause(blockStart, "i64", "i32 0, i32 0") + "\n")
				started = true
			}
			out.WriteString(p.model(line) + "\n")
		}
	}
	p.text = out.String() + "}\n"
	return p
}

// pause gives a call that hands two words to the scheduler, and takes one from it.
func (p *program) pause(kind site, typ, words string) string {
	p.sites = append(p.sites, kind)
	return fmt.Sprintf("call %s %%pause(ptr %%lane, i64 %d, %s)", typ, len(p.sites)-1, words)
}

// model replaces a call of one of the card's intrinsics.
func (p *program) model(line string) string {
	if !strings.Contains(line, "@llvm.amdgcn.") {
		return line
	}
	parts := intrinsic.FindStringSubmatch(line)
	result, typ, name, args := parts[1], parts[2], parts[3], parts[4]
	var call string
	switch name {
	case "s.barrier":
		return "  " + p.pause(barrier, typ, "i32 0, i32 0")
	case "ballot.i32", "ballot.i64":
		call = p.pause(ballot, typ, args+", i32 0")
	case "ds.bpermute":
		call = p.pause(permute, typ, args)
	default:
		call = fmt.Sprintf("call %s @%s(%s)", typ, name, strings.TrimSuffix("ptr %lane, "+args, ", "))
	}
	return "  " + result + " = " + call
}

// models are the intrinsics that concern one lane. They read the fields of [lane].
var models = `declare float @llvm.sqrt.f32(float)
declare i32 @llvm.ctpop.i32(i32)
` + field("workitem.id.x", threadField) +
	field("workgroup.id.z", groupField) + field("workgroup.id.y", groupField+1) + field("workgroup.id.x", groupField+2) + `
define internal i32 @mbcnt.lo(ptr %lane, i32 %mask, i32 %base) {
  %thread = call i32 @workitem.id.x(ptr %lane)
  %wide = zext i32 %thread to i64
  %place = and i64 %wide, 63
  %bit = shl i64 1, %place
  %earlier = sub i64 %bit, 1
  %low = trunc i64 %earlier to i32
  %counted = and i32 %low, %mask
  %count = call i32 @llvm.ctpop.i32(i32 %counted)
  %sum = add i32 %count, %base
  ret i32 %sum
}

; Takes subnormals for zero, and gives either neighbour of a root that is not exact.
define internal float @sqrt.f32(ptr %lane, float %x) "target-cpu"="haswell" {
  %bits = bitcast float %x to i32
  %exponent = and i32 %bits, 2139095040
  %subnormal = icmp eq i32 %exponent, 0
  %sign = and i32 %bits, -2147483648
  %flushed = select i1 %subnormal, i32 %sign, i32 %bits
  %y = bitcast i32 %flushed to float
  %root = call float @llvm.sqrt.f32(float %y)
  %root.wide = fpext float %root to double
  %y.wide = fpext float %y to double
  %square = fmul double %root.wide, %root.wide
  %low = fcmp olt double %square, %y.wide
  %high = fcmp ogt double %square, %y.wide
  %up = zext i1 %low to i32
  %down = zext i1 %high to i32
  %other = sub i32 %up, %down
  %parity = call i32 @llvm.ctpop.i32(i32 %bits)
  %coin = and i32 %parity, 1
  %step = mul i32 %other, %coin
  %root.bits = bitcast float %root to i32
  %moved = add i32 %root.bits, %step
  %result = bitcast i32 %moved to float
  ret float %result
}
`

func field(name string, index uintptr) string {
	return fmt.Sprintf(`
define internal i32 @%s(ptr %%lane) {
  %%field = getelementptr i64, ptr %%lane, i64 %d
  %%value = load i32, ptr %%field
  ret i32 %%value
}`, name, index)
}
