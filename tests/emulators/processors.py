"""Tiny programs that only write to the hardware, for each processor. Each is linked with the assembly that
`tiles --to asm` wrote as art.s, by the toolchain that the system's developers use."""
import subprocess
from pathlib import Path


def run(*command):
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


class Program:
    def __init__(self):
        self.code, self.data = [], []

    def add(self, text):
        self.code += [line.strip() for line in text.split(";")]

    def label(self):
        return f"here{len(self.code)}"

    def blob(self, content):
        """Returns the label and the length, as `send` and `copy` take them."""
        name = f"blob{len(self.data)}"
        self.data += [f"{name}:", *(f".byte {value & 255}" for value in content)]
        return name, len(content)

    def save(self, start, end=""):
        Path("main.s").write_text("\n".join([*start.split(";"), *self.code, *self.data, *end.split(";"), ""]))


class Mos6502(Program):
    """Also the SNES's processor in its emulation mode, and the PC Engine's."""

    def poke(self, address, *values):
        for value in values:
            self.add(f"lda #{value & 255}; sta a:{address}")

    def send(self, source, *ports):
        """The bytes go to the ports in turn."""
        (name, length), again = source, self.label()
        self.add(f"lda #<({name}); sta 0; lda #>({name}); sta 1; ldy #0; {again}:")
        for port in ports:
            self.add(f"lda (0),y; sta a:{port}; inc 0; bne :+; inc 1; :")
        self.add(f"lda 0; cmp #<({name}+{length}); bne {again}; lda 1; cmp #>({name}+{length}); bne {again}")

    def link(self, cpu="6502", data_bytes=0):
        """32 KiB from $8000; or 8 KiB of code from $E000, followed by `data_bytes` that belong at $4000."""
        self.add("stop: jmp stop")
        self.save(".autoimport on;.code;reset: sei;cld", '.segment "VECTORS";.word reset, stop, reset, reset, reset')
        start = 0xE000 if data_bytes else 0x8000
        data = f"DATA: start=$4000, size={data_bytes}, fill=yes;" if data_bytes else ""
        Path("link.cfg").write_text(
            f"MEMORY {{ ROM: start={start}, size={0x10000 - start}, fill=yes; {data} }} SEGMENTS {{ CODE: load=ROM;"
            f"RODATA: load={'DATA' if data else 'ROM'}; VECTORS: load=ROM, start=$FFF6; }}")
        for name in ("main", "art"):
            run("ca65", "--cpu", cpu, f"{name}.s")
        run("ld65", "-C", "link.cfg", "-o", "linked.bin", "main.o", "art.o")
        return bytearray(Path("linked.bin").read_bytes())


class Z80(Program):
    """Also the Game Boy's, which has the ports in memory."""

    def __init__(self, game_boy):
        super().__init__()
        self.game_boy = game_boy

    def store(self, address):
        return f"ld ({address}),a" if self.game_boy else f"out ({address}),a"

    def poke(self, address, *values):
        for value in values:
            self.add(f"ld a,#{value & 255}; {self.store(address)}")

    def each_byte(self, source, step):
        (name, length), again = source, self.label()
        self.add(f"ld hl,#{name}; ld bc,#{length}; {again}: ld a,(hl); {step}; inc hl")
        self.add(f"dec bc; ld a,b; or c; jr nz,{again}")

    def send(self, source, port):
        self.each_byte(source, self.store(port))

    def copy(self, source, address):
        self.add(f"ld de,#{address}")
        self.each_byte(source, "ld (de),a; inc de")

    def link(self, *makebin_flags):
        self.add("stop: jr stop")
        self.save(f".area _START (ABS);.org {0x100 if self.game_boy else 0};di;jp start;.area _CODE;start:")
        family = "gb" if self.game_boy else "z80"
        for name in ("main", "art"):
            run(f"sdas{family}", "-g", "-o", f"{name}.rel", f"{name}.s")
        run(f"sdld{family}", "-n", "-i", "-b", "_CODE=0x200", "linked.ihx", "main.rel", "art.rel")
        run("makebin", *makebin_flags, "linked.ihx", "linked.bin")
        return Path("linked.bin").read_bytes()


class GnuProgram(Program):
    """Its writes are all of 16 bits."""

    def link_with(self, prefix, address):
        for name in ("main", "art"):
            run(f"{prefix}-as", f"{name}.s", "-o", f"{name}.o")
        Path("link.ld").write_text(f"SECTIONS {{ .text {address} : {{ *(.text) *(.rodata) }} }}")
        run(f"{prefix}-ld", "-T", "link.ld", "main.o", "art.o", "-o", "linked.elf")
        run(f"{prefix}-objcopy", "-O", "binary", "linked.elf", "linked.bin")
        return bytearray(Path("linked.bin").read_bytes().ljust(1 << 17, b"\0"))


class Arm(GnuProgram):
    def poke(self, address, value):
        self.add(f"ldr r0,={address}; ldr r1,={value}; strh r1,[r0]")

    def copy(self, source, address):
        self.add(f"ldr r0,={source[0]}; ldr r1,={address}; ldr r2,={source[1]}")
        self.add("1: ldrh r3,[r0],#2; strh r3,[r1],#2; subs r2,r2,#2; bgt 1b")

    def link(self):
        self.add("b .; .ltorg")
        self.save("b start;.space 0xBC;start:")
        return self.link_with("arm-none-eabi", 0x8000000)


class M68000(GnuProgram):
    def poke(self, address, *values):
        for value in values:
            self.add(f"move.w #{value},{address}")

    def send(self, source, port):
        self.add(f"lea {source[0]},%a0; move.w #{source[1] // 2 - 1},%d0; 1: move.w (%a0)+,{port}; dbra %d0,1b")

    def link(self):
        self.add("bra.s .")
        self.save('.long 0xFFFE00, start;.org 0x100;.ascii "SEGA MEGA DRIVE ";.org 0x1F0;.ascii "U  ";.org 0x200;'
                  'start: move.w #0x2700,%sr')
        return self.link_with("m68k-linux-gnu", 0)
