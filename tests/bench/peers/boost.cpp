/* peer-boost DEVICE COUNT OUT: the sparse search with Boost.Compute's copy_if. Prints its seconds.
 * It reads work.h from the current folder. */

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/closure.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/counting_iterator.hpp>
#include <boost/compute/system.hpp>

#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

namespace compute = boost::compute;

/* copy_if keeps a counter for each index, so a long range goes in chunks. A chunk's start is in a
 * buffer, because a number would be written into the kernel and cost a build each time. */
static std::vector<cl_ulong> search(compute::command_queue &queue, const std::string &work,
                                    cl_ulong count, cl_ulong chunk)
{
  compute::vector<cl_ulong> start(1, queue.get_context());
  compute::vector<cl_uint> found(chunk / 10000, queue.get_context());
  compute::closure<bool(cl_uint), decltype(boost::tie(start))> is_wanted(
      "is_wanted", boost::tie(start),
      work + "bool is_wanted(uint i, __global ulong *start) { return is_hit(*start + i); }");
  std::vector<cl_uint> part(found.size());
  std::vector<cl_ulong> hits;

  for (cl_ulong first = 0; first < count; first += chunk) {
    compute::copy(&first, &first + 1, start.begin(), queue);

    auto end =
        compute::copy_if(compute::make_counting_iterator<cl_uint>(0),
                         compute::make_counting_iterator<cl_uint>(std::min(chunk, count - first)),
                         found.begin(), is_wanted, queue);
    auto part_end = compute::copy(found.begin(), end, part.begin(), queue);
    for (auto i = part.begin(); i != part_end; i++)
      hits.push_back(first + *i);
  }
  return hits;
}

int main(int argc, char **argv)
{
  if (argc != 4)
    return 2;

  compute::device device = compute::system::find_device(argv[1]);
  compute::context context(device);
  compute::command_queue queue(context, device);
  cl_ulong count = std::stoull(argv[2]);
  cl_ulong chunk = device.type() & compute::device::gpu ? 1 << 29 : 1 << 24;
  std::stringstream work;

  work << std::ifstream("work.h").rdbuf();
  search(queue, work.str(), std::min(count, chunk), chunk);

  auto start = std::chrono::steady_clock::now();
  std::vector<cl_ulong> hits = search(queue, work.str(), count, chunk);
  std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  std::ofstream(argv[3], std::ios::binary).write((char *)hits.data(), hits.size() * sizeof hits[0]);
  std::cout << time.count() << '\n';
}
