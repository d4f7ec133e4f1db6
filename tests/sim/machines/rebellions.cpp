#include "tests/sim/machines/rebellions.h"

#include "core/base/text.h"
#include "tests/sim/kernel.h"
#include "tests/sim/programs.h"

namespace npud::sim {
namespace {

constexpr int64_t kMebibyte = int64_t{1} << 20U;

struct Server {
  std::string name;
  std::string description;
  std::string model;
  int pci_id = 0;
  std::string version;
  std::string tool;
  int dies = 0;
  int dies_per_card = 1;
  int group_size = 0;  // `npu` restarts in each group.
  int64_t memory_bytes = 0;
  int idle_watts = 0;
  int idle_pstate = 14;
  bool old_types = false;  // `npu` is a string, power is in mW, and a context's memory has a suffix.
  bool has_accel_nodes = false;
};

struct SimContext {
  int pid;
  std::string command;
  int die;
  int id;
  int64_t mebibytes;
};

struct SimDie {
  int index = 0;
  int npu = 0;
  std::string name;
  std::string address;
  std::string serial;
  std::string uuid;
  int status = 0;
  int pstate = 0;
  int celsius = 0;
  int watts = 0;
  int percent = 0;
  int64_t used_bytes = 0;
};

// The server works on the first die and opens an empty context on all others. A script uses the last.
std::vector<SimContext> contexts_of(const Server& server) {
  std::vector<SimContext> contexts{{4100, "llm-server", 0, 10001, 6144}, {4100, "llm-server", 0, 20001, 96}};
  for (int die = 1; die < server.dies; ++die) contexts.push_back({4100, "llm-server", die, 10001 + die, 0});
  contexts.push_back({4200, "python3", server.dies - 1, 30001, 512});
  return contexts;
}

SimDie die_at(const Server& server, const Moment& moment, int index) {
  const int card = index / server.dies_per_card;
  SimDie die{.index = index,
             .npu = index % server.group_size,
             .name = fmt::format("rbln{}", index),
             .address = fmt::format("0000:{:02x}:00.0", 0x61 + index),
             .serial = fmt::format("{:016}", 77'250'100 + card),
             .uuid = fmt::format("5e1f0a7c-9b2d-4c11-a3e4-{:012x}", 0xb100 + index),
             .watts = server.idle_watts + moment.wave(2, 30, card)};
  for (const SimContext& context : contexts_of(server)) {
    if (context.die == index) die.used_bytes += context.mebibytes * kMebibyte;
  }
  const bool busy = die.used_bytes > 0;
  die.pstate = busy ? 2 : server.idle_pstate;
  die.celsius = busy ? moment.wave(46, 61, index) : 35;
  die.percent = busy ? moment.wave(25, 95, index) : 0;
  if (index == 0 && moment.has("rbln-throttled")) die.pstate = 10;
  if (index == 0 && moment.has("rbln-reset")) die.status = 1;
  if (index == 0 && moment.has("rbln-fault")) die.status = 3;
  return die;
}

std::string npu_json(const Server& server, int npu) {
  return server.old_types ? fmt::format("\"{}\"", npu) : std::to_string(npu);
}

std::string die_json(const Server& server, const SimDie& die) {
  const char* trouble = die.status == 1 ? "in_reset" : "fault";
  return fmt::format(R"(    {{
      "npu": {}, "name": "{}", "sid": "{}", "uuid": "{}",
      "device": "{}", "status": "{}", "fw_ver": "{}",
      "pci": {{"dev": "{:#x}", "bus_id": "{}", "numa_node": "0", "link_speed": "16.0GT/s", "link_width": "16"}},
      "temperature": "{}C", "card_power": "{}{}", "pstate": "P{}",
      "memory": {{"used": "{}", "total": "{}"}},
      "util": "{}.0", "board_info": "00030002", "location": {}
    }})",
                     npu_json(server, die.npu), server.model, die.serial, die.uuid, die.name,
                     die.status == 0 ? "normal" : trouble, server.version, server.pci_id, die.address,
                     die.celsius, die.watts, server.old_types ? "000mW" : "000000uW", die.pstate,
                     die.used_bytes, server.memory_bytes, die.percent, die.index % server.dies_per_card);
}

std::string with_suffix(int64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / kMebibyte;
  if (bytes == 0) return "0.0B";
  return mebibytes < 1024 ? fmt::format("{:.1f}MiB", mebibytes) : fmt::format("{:.1f}GiB", mebibytes / 1024);
}

std::string json_answer(const Server& server, const std::vector<SimDie>& dies,
                        const std::vector<SimContext>& contexts) {
  std::vector<std::string> device_texts;
  device_texts.reserve(dies.size());
  for (const SimDie& die : dies) device_texts.push_back(die_json(server, die));
  std::vector<std::string> context_texts;
  for (const SimContext& context : contexts) {
    const int64_t bytes = context.mebibytes * kMebibyte;
    context_texts.push_back(fmt::format(
        R"(    {{"ctx_id": "{}", "npu": {}, "process": "{}", "pid": "{}", "priority": "normal", "ptid": "0", )"
        R"("memalloc": "{}", "status": "idle", "util_info": "0.0"}})",
        context.id, npu_json(server, context.die % server.group_size), context.command, context.pid,
        server.old_types ? with_suffix(bytes) : std::to_string(bytes)));
  }
  return fmt::format(
      "{{\n  \"KMD_version\": \"{}\",\n  \"devices\": [\n{}\n  ],\n  \"contexts\": [\n{}\n  ]\n}}\n",
      server.version, join(device_texts, ",\n"), join(context_texts, ",\n"));
}

std::string table_answer(const Server& server, const std::vector<SimDie>& dies,
                         const std::vector<SimContext>& contexts) {
  const std::string rule = fmt::format("+{:-<97}+\n", "");
  std::string text =
      rule + fmt::format("|{:^97}|\n", "Device Information KMD ver: " + server.version) + rule +
      "| NPU |    Name   |  Device |   PCI BUS ID  | Temp |  Power  | Perf |  Memory(used/total) |  Util |\n";
  for (const SimDie& die : dies) {
    const bool first = die.index % server.dies_per_card == 0;
    if (first) text += rule;
    text += fmt::format("| {:<3} | {:9} | {:7} | {:>13} | {:>3}C | {:^7} | P{:<3} | {:^19} | {:>3}.0 |\n",
                        die.npu, first ? server.model : "", die.name, die.address, die.celsius,
                        first ? fmt::format("{}.0W", die.watts) : "", die.pstate,
                        with_suffix(die.used_bytes) + " / " + with_suffix(server.memory_bytes), die.percent);
  }
  text += rule + rule + fmt::format("|{:^97}|\n", "Context Information") + rule +
          "| NPU | Process             |     PID      |    CTX    | Priority | PTID |      Memalloc | Status "
          "|\n" +
          rule;
  for (const SimContext& context : contexts) {
    text += fmt::format("| {:<3} | {:19} | {:^12} | {:^9} |  normal  |  0   | {:>13} |  idle  |\n",
                        context.die % server.group_size, context.command, context.pid, context.id,
                        with_suffix(context.mebibytes * kMebibyte));
  }
  return text + rule;
}

void draw_die(Tree& tree, const Moment& moment, const Server& server, const SimDie& die) {
  const std::string device = add_pci_device(tree, die.address, 0x1eff, server.pci_id, "rebellions");
  const std::string folder = add_class_device(tree, "rebellions", die.name, device);
  tree.value(folder + "/status", die.status);
  tree.value(folder + "/card_name", server.model);
  tree.value(folder + "/kernel_version", server.version);
  tree.value(folder + "/fw_ver", server.version);
  tree.value(folder + "/dram_total", server.memory_bytes);
  tree.value(folder + "/dram_used", die.used_bytes);
  tree.value(folder + "/group_id", die.index / server.group_size);
  std::string lines;
  for (const SimContext& context : contexts_of(server)) {
    if (context.die != die.index) continue;
    lines += fmt::format("{},{},1,0,{},0,0\n", context.pid, context.id, context.mebibytes * kMebibyte);
  }
  if (!moment.has("rbln-no-ctx-info")) tree.file(folder + "/ctx_info", lines);
  tree.harmful("/dev/" + die.name);
  tree.harmful(fmt::format("/dev/rsd{}", die.index / server.group_size));
  if (server.has_accel_nodes) {
    const std::string accel = fmt::format("accel{}", 16 + die.index);
    add_class_device(tree, "accel", accel, device);
    tree.harmful("/dev/accel/" + accel);
  }
}

void draw_server(Tree& tree, const Moment& moment, const Server& server) {
  const int bound = server.dies - (moment.has("rbln-card-unbound") ? server.dies_per_card : 0);
  std::vector<SimDie> dies;
  for (int index = 0; index < server.dies; ++index) {
    const SimDie die = die_at(server, moment, index);
    if (index < bound) {
      draw_die(tree, moment, server, die);
      dies.push_back(die);
    } else {
      add_pci_device(tree, die.address, 0x1eff, server.pci_id, "");
    }
  }
  tree.folder("/sys/class/rebellions/rsd");

  std::vector<SimContext> contexts = contexts_of(server);
  std::erase_if(contexts, [&](const SimContext& context) { return context.die >= bound; });
  std::map<int, Job> jobs{
      {4100, {.pid = 4100, .command = "llm-server", .cgroup = "/system.slice/llm-server.service"}},
      {4200, {.pid = 4200, .command = "python3"}}};
  for (const SimContext& context : contexts)
    jobs[context.pid].open_files.push_back(fmt::format("/dev/rbln{}", context.die));
  if (moment.has("debug-switch")) jobs[4100].environment = {"RBLN_DEBUG_LEVEL=1"};
  for (const auto& entry : jobs) add_process(tree, entry.second);

  const std::string json = json_answer(server, dies, contexts);
  add_tool(tree, moment, "/usr/bin/" + server.tool,
           {{"--json", moment.has("rbln-json-broken") ? json.substr(0, json.size() / 2) : json},
            {"", table_answer(server, dies, contexts)}});
}

Machine machine_of(const Server& server) {
  std::vector<std::string> faults = tool_faults(server.tool);
  faults.insert(faults.end(), {"rbln-fault", "rbln-reset", "rbln-throttled", "rbln-card-unbound",
                               "rbln-json-broken", "rbln-no-ctx-info", "debug-switch"});
  return {server.name, server.description, faults,
          [server](Tree& tree, const Moment& moment) { draw_server(tree, moment, server); },
          server.name == "atom-plus"};
}

}  // namespace

std::vector<Machine> rebellions_machines() {
  return {
      machine_of({.name = "atom-plus",
                  .description = "2 Rebellions ATOM+ cards, with an old driver and rbln-stat",
                  .model = "RBLN-CA12",
                  .pci_id = 0x1120,
                  .version = "1.3.40",
                  .tool = "rbln-stat",
                  .dies = 2,
                  .group_size = 2,
                  .memory_bytes = 16'096 * kMebibyte,
                  .idle_watts = 19,
                  .old_types = true}),
      machine_of({.name = "atom-max",
                  .description = "2 Rebellions ATOM-Max cards of 4 dies each",
                  .model = "RBLN-CA25",
                  .pci_id = 0x1250,
                  .version = "3.2.0",
                  .tool = "rbln-smi",
                  .dies = 8,
                  .dies_per_card = 4,
                  .group_size = 8,
                  .memory_bytes = 16'096 * kMebibyte,
                  .idle_watts = 48}),
      machine_of({.name = "rebel",
                  .description = "4 Rebellions REBEL cards in 2 groups, whose NPU numbers repeat",
                  .model = "RBLN-CR13",
                  .pci_id = 0x2130,
                  .version = "3.6.0",
                  .tool = "rbln-smi",
                  .dies = 4,
                  .group_size = 2,
                  .memory_bytes = 143'360 * kMebibyte,
                  .idle_watts = 96,
                  .idle_pstate = 10,
                  .has_accel_nodes = true}),
  };
}

}  // namespace npud::sim
