#pragma once

#include "core/model/profile.h"

namespace npud::rockchip {

// The layer tables whose total line has not come yet. Threads that each run a model print theirs at
// once, and a row does not say whose it is: it joins the table whose ids it continues.
class OpenTables {
 public:
  void note_header() { after_header_ = true; }
  void add(Layer layer);
  // The table that this total belongs to. It has no layers if there is none, and is not complete if the total
  // has lost digits. Only its rows can show that one which `may_be_cut` has not.
  Run close(double seconds, bool may_be_cut);
  // All that have times, the latest last.
  std::vector<Run> take_excerpts();
  bool awaits_rows() const { return after_header_; }
  size_t layers_held() const;

 private:
  struct Table {
    Run run;
    int64_t last_id = 0;
    double seconds = 0;  // Stays 0 in the model converter's tables.
    bool ends_in_output = false;
  };

  Table& table_for(int64_t id);

  std::vector<Table> tables_;  // The one written last is last.
  bool after_header_ = false;
};

}  // namespace npud::rockchip
